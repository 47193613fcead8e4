#ifndef STAN_MATH_GPU_DISTRIBUTED_CLUSTER_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_CLUSTER_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "stan/math/gpu/distributed/workers.hpp"

namespace stan::math::gpu {

/** Exact factorisations and Gaussian processes past one device, on StarPU. */
namespace distributed {

/** The settings of a cluster. */
struct options {
  /** The order of a tile, alike on all ranks; 0 for 4096 on GPUs and 512 on
   * CPUs. */
  std::int64_t tile = 0;
  /** The most MiB of tiles on each device; 0 for StarPU's own limit. */
  std::int64_t device_mebibytes = 0;
  /** Is told a stage's name, and how much of it is done, from 0 to 1. */
  std::function<void(const char* stage, double done)> progress = {};
};

}  // namespace distributed

namespace detail {

/** What a cluster and its matrices share. */
struct cluster_state {
  explicit cluster_state(distributed::options given)
      : settings(std::move(given)) {
    job.require_same(
        fingerprint("cluster", static_cast<double>(settings.tile)));
    job.together([&] {
      if (settings.tile < 0 || settings.tile > 32768 ||
          settings.device_mebibytes < 0)
        fail<std::invalid_argument>(
            "tile must be from 0 to 32768, and device_mebibytes not negative");
      const worker_devices devices = worker_devices::choose(job);
      if (settings.tile == 0)
        settings.tile = devices.best.is_cpu() ? 512 : 4096;
      local.emplace(job, devices, settings.device_mebibytes);
    });
    settings.tile = job.least(settings.tile);
    for (int cols = 1; cols * cols <= job.size(); ++cols) {
      if (job.size() % cols == 0) grid_cols = cols;
    }
    if (job.size() > 1)
      starpu_mpi_init_comm(nullptr, nullptr, 0, job.for_tiles());
  }

  /** Until all ranks end too, this one makes their calls fail. */
  ~cluster_state() {
    while (!job.agree(fingerprint("the end"))) continue;
    if (job.size() > 1) starpu_mpi_shutdown();
  }

  cluster_state(const cluster_state&) = delete;
  cluster_state& operator=(const cluster_state&) = delete;

  /** The rank that holds tile (i, j), in a 2-D block cycle. */
  int owner(index i, index j) const {
    return static_cast<int>(i % (job.size() / grid_cols) * grid_cols +
                            j % grid_cols);
  }

  distributed::options settings;
  ranks job;
  std::optional<workers> local;
  int grid_cols = 1;
  starpu_mpi_tag_t next_tag = 0;
};

}  // namespace detail

namespace distributed {

/**
 * Starts StarPU, and MPI under a launcher such as mpirun. All ranks make the
 * same calls on it with the same arguments, from one thread at a time, and get
 * the same result or exception. A process has one at a time.
 */
class cluster {
 public:
  /** @throw std::system_error if a rank has no device with fp64 */
  explicit cluster(options settings = {}) {
    const detail::operation op("distributed::cluster");
    state_ = std::make_shared<detail::cluster_state>(std::move(settings));
  }

  cluster(const cluster&) = delete;
  cluster& operator=(const cluster&) = delete;

  /** This process's number, from 0. */
  int rank() const { return state_->job.rank(); }
  /** The number of processes. */
  int size() const { return state_->job.size(); }
  /** The devices that this rank uses. */
  int devices() const { return state_->local->count(); }
  /** The order of a tile. */
  std::int64_t tile() const { return state_->settings.tile; }

  /// @cond
  friend const std::shared_ptr<detail::cluster_state>& state_of(
      const cluster& c) {
    return c.state_;
  }
  /// @endcond

 private:
  std::shared_ptr<detail::cluster_state> state_;
};

}  // namespace distributed

}  // namespace stan::math::gpu

namespace stan::math {
namespace distributed = gpu::distributed;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_DISTRIBUTED_CLUSTER_HPP_
