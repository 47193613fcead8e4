// A test driver: OpenCL's functions, defined again in front of the real ones.
//
// It fills new buffers with NaN, counts calls and live objects, and
// refuses what OpenCL 1.2 forbids but some drivers allow. On request it fails
// calls, reports a weaker device, or puts guard regions around buffers.
#ifndef TEST_SUPPORT_DRIVER_HPP_
#define TEST_SUPPORT_DRIVER_HPP_

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

namespace test {

struct driver_state {
  // Faults. The countdown passes over calls that release or retain.
  std::atomic<int> calls_until_fault{-1};  ///< negative for never
  std::atomic<int> faults_in_a_row{1};
  int fault_code = -59;  ///< CL_INVALID_OPERATION, which is not tried again
  std::string fault_only_in;  ///< the one function that counts, if not empty
  std::atomic<int> faults_made{0};

  /** Source that contains the first string has it replaced by the second. */
  std::pair<std::string, std::string> source_edit;
  /** Source that contains this is replaced, whole, by `substitute`. */
  std::string source_marker;
  std::string substitute;

  /** Called before each build and each launch; a code other than 0 fails it. */
  std::function<int(const std::string& options)> on_build;
  std::function<int(const std::string& kernel, std::size_t groups)> on_launch;

  // A pretended machine; 0 keeps the truth. Set these before first use.
  bool no_platforms = false;
  bool empty_platform_first = false;
  bool no_fp64 = false;
  std::size_t group_limit = 0;
  std::size_t kernel_group_limit = 0;
  std::uint64_t local_bytes = 0;
  std::uint64_t largest_allocation = 0;
  int compute_capability = 0;
  std::string name;
  std::string language;    ///< as in "OpenCL C 1.1"
  std::string gpu_vendor;  ///< makes the device that vendor's GPU
  unsigned compute_units = 0;
  std::size_t memory_bytes = 0;  ///< allocations beyond this total fail

  /** Leaves new buffers unset, for Oclgrind to track. */
  bool under_oclgrind = false;
  bool guard_buffers = false;
  std::atomic<void*> guarded_queue{
      nullptr};  ///< of the last launch among guards
  std::atomic<int> broken_guards{0};

  std::atomic<int> calls{0};
  std::atomic<int> builds{0};
  std::atomic<int> contexts{0};
  std::atomic<int> waits{0};  ///< blocking transfers, event waits and clFinish
  std::atomic<int> flushes{0};
  std::atomic<int> markers{0};
  std::atomic<int> live_objects{0};
  std::atomic<std::size_t> live_bytes{0};
  std::atomic<std::size_t> bytes_moved{0};
};

driver_state& driver();

}  // namespace test
#endif  // TEST_SUPPORT_DRIVER_HPP_
