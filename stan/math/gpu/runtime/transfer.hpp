// Moves columns of bytes between the host and a buffer, and waits for them.
#ifndef STAN_MATH_GPU_RUNTIME_TRANSFER_HPP_
#define STAN_MATH_GPU_RUNTIME_TRANSFER_HPP_

#include "stan/math/gpu/runtime/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstring>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

#include "stan/math/gpu/runtime/device.hpp"

namespace stan::math::gpu::detail {

/** `count` runs of `bytes` each, a fixed pitch apart on either side. */
struct runs {
  std::size_t bytes;
  std::size_t count;
  std::size_t host_pitch;
  std::size_t device_offset;
  std::size_t device_pitch;
  bool to_device;  ///< then the host's memory is only read
};

/** One blocking call. */
inline void transfer_directly(device* on, cl_mem buffer, char* host,
                              const runs& r) {
  const bool flat =
      r.count == 1 || (r.host_pitch == r.bytes && r.device_pitch == r.bytes);
  const auto enqueue = [&](auto flat_call, auto rectangle_call) {
    if (flat) {
      return flat_call(on->queue(), buffer, CL_TRUE, r.device_offset,
                       r.bytes * r.count, host, 0, nullptr, nullptr);
    }
    const std::array<std::size_t, 3> from = {
        r.device_offset % r.device_pitch, r.device_offset / r.device_pitch, 0};
    const std::array<std::size_t, 3> origin{};
    const std::array<std::size_t, 3> region = {r.bytes, r.count, 1};
    return rectangle_call(on->queue(), buffer, CL_TRUE, from.data(),
                          origin.data(), region.data(), r.device_pitch, 0,
                          r.host_pitch, 0, host, 0, nullptr, nullptr);
  };
  if (r.to_device) {
    on->call("clEnqueueWriteBuffer", [&] {
      return enqueue(clEnqueueWriteBuffer, clEnqueueWriteBufferRect);
    });
  } else {
    on->call("clEnqueueReadBuffer", [&] {
      return enqueue(clEnqueueReadBuffer, clEnqueueReadBufferRect);
    });
  }
  on->note_wait();
}

/** The staging area's memory, made on first use. */
inline char* staging_rooms(device* on) {
  constexpr std::size_t bytes = staging_area::rooms * staging_area::room_bytes;
  staging_area& area = on->staging;
  if (area.mapped == nullptr) {
    if (area.buffer() == nullptr)
      area.buffer() = on->create_buffer(bytes, CL_MEM_ALLOC_HOST_PTR);
    on->call("clEnqueueMapBuffer", [&] {
      cl_int code = CL_SUCCESS;
      area.mapped = clEnqueueMapBuffer(on->queue(), area.buffer(), CL_TRUE,
                                       CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                       nullptr, nullptr, &code);
      return code;
    });
  }
  return static_cast<char*>(area.mapped);
}

/** Piece number `index` of a transfer, through page-locked `room`. */
inline void transfer_piece(device* on, cl_mem buffer, char* host, const runs& r,
                           std::size_t index, char* room) {
  // A piece is several whole runs, or a part of a long one.
  const std::size_t parts = (r.bytes - 1) / staging_area::room_bytes + 1;
  const std::size_t together =
      (std::max)(staging_area::room_bytes / r.bytes, std::size_t{1});
  const std::size_t first = index / parts * together;
  const std::size_t skipped = index % parts * staging_area::room_bytes;
  const std::size_t bytes =
      (std::min)(staging_area::room_bytes, r.bytes - skipped);
  const runs piece{
      bytes,          (std::min)(together, r.count - first),
      bytes,          r.device_offset + first * r.device_pitch + skipped,
      r.device_pitch, r.to_device};
  host += first * r.host_pitch + skipped;
  if (r.to_device) {
    for (std::size_t j = 0; j < piece.count; ++j)
      std::memcpy(room + j * bytes, host + j * r.host_pitch, bytes);
    transfer_directly(on, buffer, room, piece);
  } else {
    transfer_directly(on, buffer, room, piece);
    for (std::size_t j = 0; j < piece.count; ++j)
      std::memcpy(host + j * r.host_pitch, room + j * bytes, bytes);
  }
}

/**
 * A GPU reads page-locked memory several times as fast as ordinary memory, and
 * faster than one core can fill it. So a large transfer goes in pieces, with a
 * few threads that each copy through a page-locked room of their own.
 */
inline void transfer(device* on, cl_mem buffer, char* host, const runs& r) {
  constexpr std::size_t room_bytes = staging_area::room_bytes;
  if (on->shapes.vector_bytes > 0 || r.bytes * r.count < 2 * room_bytes) {
    return transfer_directly(on, buffer, host, r);
  }
  check_process();
  const std::lock_guard<std::mutex> lock(on->staging.mutex);
  char* rooms = staging_rooms(on);
  const std::size_t pieces = r.bytes > room_bytes
                                 ? r.count * ((r.bytes - 1) / room_bytes + 1)
                                 : (r.count - 1) / (room_bytes / r.bytes) + 1;
  std::atomic<std::size_t> next{0};
  std::array<std::exception_ptr, staging_area::rooms> errors;
  const auto work = [&, name = operation::name()](std::size_t worker) {
    const operation op(name);
    try {
      for (std::size_t index = next++; index < pieces; index = next++) {
        transfer_piece(on, buffer, host, r, index, rooms + worker * room_bytes);
      }
    } catch (...) {
      errors[worker] = std::current_exception();
    }
  };
  std::array<std::thread, staging_area::rooms> helpers;
  try {
    for (std::size_t worker = 1;
         worker < (std::min)(helpers.size(), pieces / 2); ++worker) {
      helpers[worker] = std::thread(work, worker);
    }
  } catch (const std::system_error&) {
    // The threads that did start share the work.
  }
  work(0);
  for (std::thread& helper : helpers) {
    if (helper.joinable()) helper.join();
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_TRANSFER_HPP_
