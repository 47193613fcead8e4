// Which device to use.
#ifndef STAN_MATH_GPU_RUNTIME_DISCOVERY_DEVICE_CHOICE_HPP_
#define STAN_MATH_GPU_RUNTIME_DISCOVERY_DEVICE_CHOICE_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "stan/math/gpu/runtime/discovery/device_info.hpp"
#include "stan/math/gpu/support/environment.hpp"

namespace stan::math::gpu::detail {

/** A platform or device ID as the user gave it, and where it came from. */
struct requested_id {
  std::string origin;
  std::string value;  ///< empty if none was given

  bool given() const { return !value.empty(); }
  bool admits(int id) const { return !given() || parse_natural(value) == id; }
};

struct device_request {
  requested_id platform;
  requested_id device;
  bool needs_fp64 = false;
};

struct device_choice {
  device_info info;
  std::string reason;
};

/** Set, before a device is chosen, by a caller that cannot work in float. */
inline std::atomic<bool> caller_needs_fp64{false};

/** Each ID from its environment variable, or else from the macro. */
inline device_request configured_request() {
  device_request request{
      {"OPENCL_PLATFORM_ID", environment("OPENCL_PLATFORM_ID")},
      {"OPENCL_DEVICE_ID", environment("OPENCL_DEVICE_ID")},
      caller_needs_fp64};
#ifdef OPENCL_PLATFORM_ID
  if (!request.platform.given()) {
    request.platform = {"the macro OPENCL_PLATFORM_ID",
                        text(OPENCL_PLATFORM_ID)};
  }
#endif
#ifdef OPENCL_DEVICE_ID
  if (!request.device.given()) {
    request.device = {"the macro OPENCL_DEVICE_ID", text(OPENCL_DEVICE_ID)};
  }
#endif
  return request;
}

/**
 * A GPU, an accelerator, a CPU, an emulator; then fp64 before none; then a card
 * before an integrated GPU. A device that cannot do the work comes last, to be
 * refused by name if there is no other.
 */
inline int preference(const device_info& d, const device_request& request) {
  if (d.is_outdated() || d.is_known_wrong()) return -2;
  if (request.needs_fp64 && !d.fp64) return -1;
  const std::string name = lower_case(d.name);
  const bool is_emulator = contains(name, "emulat") || contains(name, "fpga");
  const int kind = d.is_gpu() ? 3 : d.is_cpu() ? 1 : is_emulator ? 0 : 2;
  return 4 * kind + (d.fp64 ? 2 : 0) +
         (d.is_gpu() && !d.shares_host_memory ? 1 : 0);
}

/** Of GPUs that are equally preferred, the largest; else the first. */
inline const device_info* best_device(
    const std::vector<platform_info>& platforms,
    const device_request& request) {
  const auto merit = [&](const device_info& d) {
    const std::uint64_t rate = std::uint64_t{d.compute_units} * d.clock_mhz;
    // Twin cards differ a little in the memory that their displays leave.
    return std::tuple(preference(d, request), d.is_gpu() ? rate : 0,
                      d.is_gpu() ? d.global_bytes >> 32 : 0);
  };
  const device_info* best = nullptr;
  for (const platform_info& platform : platforms) {
    for (const device_info& d : platform.devices) {
      if (d.available && request.platform.admits(d.platform_id) &&
          (best == nullptr || merit(d) > merit(*best))) {
        best = &d;
      }
    }
  }
  return best;
}

/**
 * A device ID without a platform ID counts on the best device's platform.
 * `driver_advice` ends the message for a machine that shows no driver.
 */
inline device_choice choose_device(const std::vector<platform_info>& platforms,
                                   const device_request& request,
                                   const char* driver_advice = "") {
  const auto refuse = [&](cl_int code, const auto&... why) {
    for (const platform_info& platform : platforms) {
      if (platform.fault != CL_SUCCESS) code = platform.fault;
    }
    fail_opencl(code, why..., ".\n", describe(platforms), "OpenCL error");
  };
  const requested_id &platform_id = request.platform,
                     &device_id = request.device;
  if (platforms.empty()) {
    refuse(platform_not_found,
           "no OpenCL driver was found. Install your GPU's driver, or PoCL "
           "(pocl-opencl-icd) to run on the CPU. ",
           driver_advice);
  }
  const std::int64_t wanted =
      platform_id.given() ? parse_natural(platform_id.value).value_or(-1) : 0;
  if (wanted < 0 || wanted >= static_cast<std::int64_t>(platforms.size())) {
    refuse(CL_INVALID_PLATFORM, platform_id.origin, " is ", platform_id.value,
           ", but there is no such platform. Use an ID from this list");
  }
  const device_info* best = best_device(platforms, request);
  if (best == nullptr) {
    refuse(CL_DEVICE_NOT_FOUND, "no device is available",
           platform_id.given() ? text(" on platform ", wanted, ", which ",
                                      platform_id.origin, " names")
                               : "",
           ". Choose another platform, or install a driver for your device. "
           "PoCL shows none unless it can write its cache: point HOME or "
           "POCL_CACHE_DIR at a writable folder");
  }
  if (!device_id.given()) {
    return {*best, platform_id.given()
                       ? "the best device on the platform named by " +
                             platform_id.origin
                       : "the best available device"};
  }
  const std::vector<device_info>& devices =
      platforms[best->platform_id].devices;
  const auto named =
      std::find_if(devices.begin(), devices.end(), [&](const device_info& d) {
        return d.available && request.device.admits(d.device_id);
      });
  if (named == devices.end()) {
    refuse(CL_INVALID_DEVICE, device_id.origin, " is ", device_id.value,
           ", but platform ", best->platform_id,
           " has no such device available. Use an ID from this list");
  }
  return {*named, "named by " + device_id.origin};
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_RUNTIME_DISCOVERY_DEVICE_CHOICE_HPP_
