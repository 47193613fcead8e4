// Moves columns of bytes between the host and a buffer, and waits for them.
#ifndef STAN_MATH_GPU_RUNTIME_TRANSFER_HPP_
#define STAN_MATH_GPU_RUNTIME_TRANSFER_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "stan/math/gpu/runtime/stream.hpp"

namespace stan::math::gpu::detail {

enum class direction { to_device, to_host };

/** `count` runs of `bytes` each, a fixed pitch apart on either side. */
struct transfer_region {
  std::size_t bytes;
  std::size_t count;
  std::size_t host_pitch;
  std::size_t device_offset;
  std::size_t device_pitch;
  direction way;
};

/**
 * One command, and a wait on its event. With some drivers a blocking command
 * would hold up the queues of other threads too.
 */
inline void transfer_directly(stream& on, cl_mem buffer, char* host,
                              const transfer_region& r) {
  const bool flat =
      r.count == 1 || (r.host_pitch == r.bytes && r.device_pitch == r.bytes);
  cl::Event done;
  const auto enqueue = [&](auto flat_call, auto rectangle_call) {
    if (flat) {
      return flat_call(on.handle(), buffer, CL_FALSE, r.device_offset,
                       r.bytes * r.count, host, 0, nullptr, &done());
    }
    const std::array<std::size_t, 3> from = {
        r.device_offset % r.device_pitch, r.device_offset / r.device_pitch, 0};
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> region = {r.bytes, r.count, 1};
    return rectangle_call(on.handle(), buffer, CL_FALSE, from.data(),
                          origin.data(), region.data(), r.device_pitch, 0,
                          r.host_pitch, 0, host, 0, nullptr, &done());
  };
  if (r.way == direction::to_device) {
    on.call("clEnqueueWriteBuffer", [&] {
      return enqueue(clEnqueueWriteBuffer, clEnqueueWriteBufferRect);
    });
  } else {
    on.call("clEnqueueReadBuffer", [&] {
      return enqueue(clEnqueueReadBuffer, clEnqueueReadBufferRect);
    });
  }
  const cl_int code = clWaitForEvents(1, &done());
  if (code != CL_SUCCESS) clFinish(on.handle());  // the host's memory is to go
  check(code, "clWaitForEvents");
}

/** A staging buffer, which goes back to the device's pool when this ends. */
class borrowed_staging {
 public:
  explicit borrowed_staging(stream& on)
      : pool_(on.device().staging), staging_(pool_.take()) {
    if (staging_.mapped != nullptr) return;
    staging_.buffer() =
        on.create_buffer(staging_buffer::bytes, CL_MEM_ALLOC_HOST_PTR);
    on.call("clEnqueueMapBuffer", [&] {
      cl_int code = CL_SUCCESS;
      staging_.mapped = static_cast<char*>(clEnqueueMapBuffer(
          on.handle(), staging_.buffer(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
          0, staging_buffer::bytes, 0, nullptr, nullptr, &code));
      return code;
    });
  }
  ~borrowed_staging() { pool_.give_back(std::move(staging_)); }
  borrowed_staging(const borrowed_staging&) = delete;
  borrowed_staging& operator=(const borrowed_staging&) = delete;

  char* memory() const { return staging_.mapped; }

 private:
  staging_pool& pool_;
  staging_buffer staging_;
};

/** Piece number `number` of a transfer, through a page-locked `slot`. */
inline void transfer_piece(stream& on, cl_mem buffer, char* host,
                           const transfer_region& r, std::size_t number,
                           char* slot) {
  // A piece is several whole runs, or a part of a long one.
  const std::size_t parts = (r.bytes - 1) / staging_buffer::bytes + 1;
  const std::size_t together =
      (std::max)(staging_buffer::bytes / r.bytes, std::size_t{1});
  const std::size_t first = number / parts * together;
  const std::size_t skipped = number % parts * staging_buffer::bytes;
  const std::size_t bytes =
      (std::min)(staging_buffer::bytes, r.bytes - skipped);
  const transfer_region piece{
      bytes,          (std::min)(together, r.count - first),
      bytes,          r.device_offset + first * r.device_pitch + skipped,
      r.device_pitch, r.way};
  host += first * r.host_pitch + skipped;
  if (r.way == direction::to_device) {
    for (std::size_t j = 0; j < piece.count; ++j)
      std::memcpy(slot + j * bytes, host + j * r.host_pitch, bytes);
    transfer_directly(on, buffer, slot, piece);
  } else {
    transfer_directly(on, buffer, slot, piece);
    for (std::size_t j = 0; j < piece.count; ++j)
      std::memcpy(host + j * r.host_pitch, slot + j * bytes, bytes);
  }
}

/**
 * A GPU reaches page-locked memory sooner than ordinary memory, and faster than
 * one core can fill it. So a transfer goes in pieces, and a large one has a few
 * threads that each copy through a staging buffer of their own.
 */
inline void transfer_in_pieces(stream& on, cl_mem buffer, char* host,
                               const transfer_region& r) {
  const std::size_t pieces =
      r.bytes > staging_buffer::bytes
          ? r.count * ((r.bytes - 1) / staging_buffer::bytes + 1)
          : (r.count - 1) / (staging_buffer::bytes / r.bytes) + 1;
  if (pieces == 1)
    return transfer_piece(on, buffer, host, r, 0,
                          borrowed_staging(on).memory());
  const std::size_t workers = (std::min<std::size_t>)(4, pieces / 2);
  std::atomic<std::size_t> next{0};
  std::vector<std::exception_ptr> errors(workers);
  const auto work = [&, name = operation::name()](std::size_t worker) {
    const operation op(name);
    try {
      const borrowed_staging slot(on);
      for (std::size_t number = next++; number < pieces; number = next++)
        transfer_piece(on, buffer, host, r, number, slot.memory());
    } catch (...) {
      errors[worker] = std::current_exception();
    }
  };
  std::vector<std::thread> helpers;
  helpers.reserve(workers);
  try {
    for (std::size_t worker = 1; worker < workers; ++worker)
      helpers.emplace_back(work, worker);
  } catch (const std::system_error&) {
    // The threads that did start share the work.
  }
  work(0);
  for (std::thread& helper : helpers) helper.join();
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

inline bool uses_staging(const device& d) {
  return d.kind != device_class::cpu &&
         d.info.largest_allocation >= staging_buffer::bytes;
}

/** With direction::to_device, the host's memory is only read. */
inline void transfer(stream& on, cl_mem buffer, char* host,
                     const transfer_region& r) {
  const std::size_t bytes = r.bytes * r.count;
  if (uses_staging(on.device())) {
    transfer_in_pieces(on, buffer, host, r);
  } else {
    transfer_directly(on, buffer, host, r);
  }
  on.note_wait();
  (r.way == direction::to_device ? counters.bytes_to_device
                                 : counters.bytes_to_host) +=
      static_cast<std::int64_t>(bytes);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_TRANSFER_HPP_
