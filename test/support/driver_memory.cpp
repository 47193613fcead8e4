// The test driver's buffers and transfers.
#ifdef STAN_OPENCL

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <mutex>
#include <vector>

#include "test/support/driver_call.hpp"

namespace {

using test::driver;

constexpr std::size_t guard_bytes = 1 << 14;
constexpr unsigned char nan_byte = 0xff;

struct buffer_record {
  std::size_t bytes;
  cl_mem with_guards;
  cl_command_queue queue;
  int references;
};

struct ledger {
  std::mutex mutex;
  std::map<cl_context, cl_command_queue> queues;
  std::map<cl_mem, buffer_record> buffers;
};

ledger& records() {
  static auto* all = new ledger;
  return *all;
}

/** The test driver's own queue in a context. */
cl_command_queue own_queue(cl_context context) {
  cl_command_queue& queue = records().queues[context];
  std::array<cl_device_id, 8> devices{};
  clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(devices), devices.data(),
                   nullptr);
  if (queue == nullptr)
    queue = REAL(clCreateCommandQueue)(context, devices[0], 0, nullptr);
  return queue;
}

/** One driver counts a rectangle's last row at its full pitch. */
bool passes_the_end(cl_mem buffer, const std::size_t* origin,
                    const std::size_t* region, std::size_t pitch) {
  std::size_t bytes = 0;
  clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof(bytes), &bytes, nullptr);
  return (origin[1] + region[1]) * pitch > bytes;
}

void check_guards(const buffer_record& r) {
  if (auto* used = static_cast<cl_command_queue>(driver().guarded_queue.load()))
    REAL(clFinish)(used);
  std::vector<unsigned char> guard(guard_bytes);
  for (const std::size_t offset : {std::size_t{0}, guard_bytes + r.bytes}) {
    REAL(clEnqueueReadBuffer)
    (r.queue, r.with_guards, CL_TRUE, offset, guard_bytes, guard.data(), 0,
     nullptr, nullptr);
    if (guard != std::vector<unsigned char>(guard_bytes, nan_byte))
      ++driver().broken_guards;
  }
}

cl_int note_transfer(cl_bool blocking, std::size_t bytes) {
  driver().waits += static_cast<int>(blocking);
  driver().bytes_moved += bytes;
  return bytes == 0 ? CL_INVALID_VALUE : CL_SUCCESS;
}

/** Oclgrind remembers only the host's last write to a buffer, so all is
 * rewritten. */
cl_int mark_as_set(cl_command_queue queue, cl_mem buffer, cl_int code) {
  if (code != CL_SUCCESS || !driver().under_oclgrind) return code;
  std::size_t bytes = 0;
  clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof(bytes), &bytes, nullptr);
  std::vector<char> all(bytes);
  REAL(clEnqueueReadBuffer)
  (queue, buffer, CL_TRUE, 0, all.size(), all.data(), 0, nullptr, nullptr);
  return REAL(clEnqueueWriteBuffer)(queue, buffer, CL_TRUE, 0, all.size(),
                                    all.data(), 0, nullptr, nullptr);
}

}  // namespace

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties,
                                      cl_int* code) {
  return test::create_object(__func__, code, [&](cl_int* result) {
    return REAL(clCreateCommandQueue)(context, device, properties, result);
  });
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t bytes,
                      void* host, cl_int* code) {
  return test::create_object(__func__, code, [&](cl_int* result) -> cl_mem {
    test::driver_state& d = driver();
    const std::lock_guard<std::mutex> lock(records().mutex);
    if (bytes == 0 || (d.largest_allocation != 0 && d.compute_capability == 0 &&
                       bytes > d.largest_allocation))
      *result = CL_INVALID_BUFFER_SIZE;
    if (d.memory_bytes != 0 && d.live_bytes + bytes > d.memory_bytes)
      *result = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    if (*result != CL_SUCCESS) return nullptr;
    const bool guarded = d.guard_buffers && host == nullptr;
    const std::size_t all = bytes + (guarded ? 2 * guard_bytes : 0);
    cl_mem whole = REAL(clCreateBuffer)(context, flags, all, host, result);
    if (whole == nullptr) return nullptr;
    cl_command_queue queue = own_queue(context);
    const cl_uint nan_word = ~0U;
    // NVIDIA's driver hangs or fails on a fill of 2^31 words.
    const std::size_t filled = std::min(all / 4 * 4, std::size_t{1} << 30);
    if (host == nullptr && !d.under_oclgrind) REAL(clEnqueueFillBuffer)
    (queue, whole, &nan_word, 4, 0, filled, 0, nullptr, nullptr);
    REAL(clFinish)(queue);
    const cl_buffer_region inside{guard_bytes, bytes};
    cl_mem buffer =
        guarded ? clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &inside, result)
                : whole;
    records().buffers[buffer] = {bytes, guarded ? whole : nullptr, queue, 1};
    d.live_bytes += bytes;
    return buffer;
  });
}

cl_int clRetainMemObject(cl_mem buffer) {
  const std::lock_guard<std::mutex> lock(records().mutex);
  const auto found = records().buffers.find(buffer);
  if (found != records().buffers.end()) ++found->second.references;
  return REAL(clRetainMemObject)(buffer);
}

cl_int clReleaseMemObject(cl_mem buffer) {
  const std::lock_guard<std::mutex> lock(records().mutex);
  if (records().buffers.count(buffer) == 0)
    return REAL(clReleaseMemObject)(buffer);  // a sub-buffer
  const buffer_record r = records().buffers.at(buffer);
  if (--records().buffers.at(buffer).references == 0) {
    records().buffers.erase(buffer);
    driver().live_bytes -= r.bytes;
    --driver().live_objects;
    if (r.with_guards != nullptr) {
      check_guards(r);
      REAL(clReleaseMemObject)(r.with_guards);
    }
  }
  // Oclgrind would pass what it knows of this buffer on to the next.
  return driver().under_oclgrind ? CL_SUCCESS
                                 : REAL(clReleaseMemObject)(buffer);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer,
                           const void* pattern, std::size_t pattern_bytes,
                           std::size_t offset, std::size_t bytes, cl_uint waits,
                           const cl_event* wait_for, cl_event* event) {
  MAY_FAIL();
  return mark_as_set(
      queue, buffer,
      REAL(clEnqueueFillBuffer)(queue, buffer, pattern, pattern_bytes, offset,
                                bytes, waits, wait_for, event));
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer,
                         cl_bool blocking, cl_map_flags flags,
                         std::size_t offset, std::size_t bytes, cl_uint waits,
                         const cl_event* wait_for, cl_event* event,
                         cl_int* code) {
  if (const cl_int fault = test::planned_fault(__func__)) {
    *code = fault;
    return nullptr;
  }
  return REAL(clEnqueueMapBuffer)(queue, buffer, blocking, flags, offset, bytes,
                                  waits, wait_for, event, code);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer,
                           cl_bool blocking, std::size_t offset,
                           std::size_t bytes, void* host, cl_uint waits,
                           const cl_event* wait_for, cl_event* event) {
  MAY_FAIL();
  if (const cl_int code = note_transfer(blocking, bytes)) return code;
  return REAL(clEnqueueReadBuffer)(queue, buffer, blocking, offset, bytes, host,
                                   waits, wait_for, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer,
                            cl_bool blocking, std::size_t offset,
                            std::size_t bytes, const void* host, cl_uint waits,
                            const cl_event* wait_for, cl_event* event) {
  MAY_FAIL();
  if (const cl_int code = note_transfer(blocking, bytes)) return code;
  return mark_as_set(
      queue, buffer,
      REAL(clEnqueueWriteBuffer)(queue, buffer, blocking, offset, bytes, host,
                                 waits, wait_for, event));
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer,
                               cl_bool blocking, const std::size_t* origin,
                               const std::size_t* host_origin,
                               const std::size_t* region, std::size_t pitch,
                               std::size_t slice, std::size_t host_pitch,
                               std::size_t host_slice, void* host,
                               cl_uint waits, const cl_event* wait_for,
                               cl_event* event) {
  MAY_FAIL();
  if (passes_the_end(buffer, origin, region, pitch)) return CL_INVALID_VALUE;
  if (const cl_int code = note_transfer(blocking, region[0] * region[1]))
    return code;
  return REAL(clEnqueueReadBufferRect)(
      queue, buffer, blocking, origin, host_origin, region, pitch, slice,
      host_pitch, host_slice, host, waits, wait_for, event);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer,
                                cl_bool blocking, const std::size_t* origin,
                                const std::size_t* host_origin,
                                const std::size_t* region, std::size_t pitch,
                                std::size_t slice, std::size_t host_pitch,
                                std::size_t host_slice, const void* host,
                                cl_uint waits, const cl_event* wait_for,
                                cl_event* event) {
  MAY_FAIL();
  if (passes_the_end(buffer, origin, region, pitch)) return CL_INVALID_VALUE;
  if (const cl_int code = note_transfer(blocking, region[0] * region[1]))
    return code;
  return mark_as_set(
      queue, buffer,
      REAL(clEnqueueWriteBufferRect)(
          queue, buffer, blocking, origin, host_origin, region, pitch, slice,
          host_pitch, host_slice, host, waits, wait_for, event));
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  MAY_FAIL();
  ++driver().waits;
  return REAL(clWaitForEvents)(count, events);
}

cl_int clFlush(cl_command_queue queue) {
  MAY_FAIL();
  ++driver().flushes;
  return REAL(clFlush)(queue);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waits,
                                   const cl_event* wait_for, cl_event* event) {
  MAY_FAIL();
  ++driver().markers;
  return REAL(clEnqueueMarkerWithWaitList)(queue, waits, wait_for, event);
}

cl_int clFinish(cl_command_queue queue) {
  MAY_FAIL();
  ++driver().waits;
  return REAL(clFinish)(queue);
}

#endif  // STAN_OPENCL
