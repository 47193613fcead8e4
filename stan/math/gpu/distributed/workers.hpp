#ifndef STAN_MATH_GPU_DISTRIBUTED_WORKERS_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_WORKERS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "stan/math/gpu/distributed/pinned_memory.hpp"
#include "stan/math/gpu/distributed/ranks.hpp"
#include "stan/math/gpu/distributed/starpu_start.hpp"
#include "stan/math/gpu/matrix/context/stream_gpu.hpp"

namespace stan::math::gpu::detail {

/** The devices that one rank gives to StarPU. */
struct worker_devices {
  /**
   * Those like the library's choice on its platform, or the one that
   * OPENCL_DEVICE_ID names. The ranks of a host deal them out.
   */
  static worker_devices choose(const ranks& job) {
    const std::vector<platform_info> platforms = query_platforms();
    device_request request = configured_request();
    request.needs_fp64 = true;
    const device_info best =
        choose_device(platforms, request, driver_advice).info;
    require_precision<double>(best);
    std::vector<unsigned> all;
    unsigned number = 0;
    for (const platform_info& platform : platforms) {
      for (const device_info& d : platform.devices) {
        if (d.is_cpu() != best.is_cpu()) continue;
        if (d.platform_id == best.platform_id &&
            preference(d, request) == preference(best, request) &&
            request.device.admits(d.device_id))
          all.push_back(number);
        ++number;
      }
    }
    worker_devices mine{best, {}};
    for (std::size_t d = job.rank_on_host() % all.size(); d < all.size();
         d += job.size_on_host())
      mine.numbers.push_back(all[d]);
    return mine;
  }

  device_info best;
  std::vector<unsigned> numbers;  ///< as StarPU counts CPUs, or all others
};

/** StarPU, running on one rank, and a stream on the queue of each of its
 * workers. */
class workers {
 public:
  /** `mebibytes` caps the tiles on each device, unless it is 0. */
  workers(const ranks& job, const worker_devices& devices, index mebibytes)
      : is_cpu_(devices.best.is_cpu()) {
    const starpu_setting cpus("STARPU_OPENCL_ONLY_ON_CPUS", is_cpu_ ? "1" : "0",
                              true);
    const starpu_setting gpus("STARPU_OPENCL_ON_CPUS", is_cpu_ ? "1" : "0",
                              true);
    const starpu_setting cap("STARPU_LIMIT_OPENCL_MEM",
                             mebibytes > 0 ? text(mebibytes) : "", true);
    const starpu_setting quiet("STARPU_SILENT", "1");
    const starpu_setting unbound("STARPU_WORKERS_NOBIND", "1");
    // These percentages of the tiles go to the host ahead of their eviction.
    const starpu_setting least("STARPU_MINIMUM_CLEAN_BUFFERS",
                               mebibytes > 0 ? "30" : "0");
    const starpu_setting wanted("STARPU_TARGET_CLEAN_BUFFERS",
                                mebibytes > 0 ? "40" : "0");
    // StarPU prefers this variable to the list in its settings.
    std::string numbers;
    for (const auto number : devices.numbers) numbers += text(number, " ");
    const starpu_setting chosen("STARPU_WORKERS_OPENCLID", numbers, true);
    starpu_conf settings;
    starpu_conf_init(&settings);
    settings.precedence_over_environment_variables = 1;
    settings.sched_policy_name = "prio";
    settings.ncpus = settings.ncuda = settings.catch_signals = 0;
    settings.nopencl = (std::min)(static_cast<int>(devices.numbers.size()),
                                  STARPU_MAXOPENCLDEVS);
    settings.global_sched_ctx_min_priority = lowest_priority;
    settings.global_sched_ctx_max_priority = 0;
    if (const starpu_turn turn; starpu_init(&settings) != 0)
      fail_opencl(CL_DEVICE_NOT_FOUND, "StarPU did not start on ",
                  devices.best.name);
    running_.is_on = true;

    for (unsigned w = 0; w < starpu_worker_get_count(); ++w) {
      cl_command_queue queue = nullptr;
      starpu_opencl_get_queue(starpu_worker_get_devid(static_cast<int>(w)),
                              &queue);
      streams_.emplace_back(cl::CommandQueue(queue, true));
      capacities_.push_back(static_cast<double>(
          starpu_memory_get_total(starpu_worker_get_memory_node(w))));
    }
    const stream_gpu::scope first(streams_.at(0));
    pinned_memory::supply_from(create_queue(current_device()));
    host_bytes_ = static_cast<double>(sysconf(_SC_PHYS_PAGES)) *
                  static_cast<double>(sysconf(_SC_PAGESIZE)) /
                  job.size_on_host();
  }

  ~workers() {
    for (const stream_gpu& stream : streams_) {
      const stream_gpu::scope use(stream);
      current_device().pool.release();
    }
    pinned_memory::supply_from({});
  }

  workers(const workers&) = delete;
  workers& operator=(const workers&) = delete;

  static constexpr int lowest_priority = -1000;

  int count() const { return static_cast<int>(streams_.size()); }
  /** That of the worker on whose thread this is called. */
  const stream_gpu& stream() const { return streams_[starpu_worker_get_id()]; }

  /** Throws unless a task's tiles fit each device, and `all_bytes` this rank.
   */
  void require_space(index tile, double all_bytes) const {
    const double task_bytes = 4.0 * sizeof(double) * static_cast<double>(tile) *
                              static_cast<double>(tile);
    const double least =
        *std::min_element(capacities_.begin(), capacities_.end());
    if (task_bytes > least) {
      fail_opencl(CL_MEM_OBJECT_ALLOCATION_FAILURE, "a task needs ", task_bytes,
                  " bytes for tiles of order ", tile,
                  ", but a device may hold only ", least,
                  ". Raise the memory cap, or use smaller tiles");
    }
    const double space = (std::max)(host_bytes_, is_cpu_ ? 0 : least);
    if (all_bytes > space) {
      fail_opencl(CL_OUT_OF_HOST_MEMORY,
                  "the problem is too large for the hosts: a rank needs ",
                  all_bytes, " bytes, but has ", space, ". Use more machines");
    }
  }

 private:
  struct running {
    ~running() {
      if (is_on) starpu_shutdown();
    }
    bool is_on = false;
  };

  running running_;  ///< first, so that it ends after the streams
  bool is_cpu_;
  std::vector<stream_gpu> streams_;
  std::vector<double> capacities_;  ///< in bytes
  double host_bytes_ = 0;           ///< this rank's share
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_DISTRIBUTED_WORKERS_HPP_
