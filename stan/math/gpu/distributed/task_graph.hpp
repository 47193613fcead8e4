#ifndef STAN_MATH_GPU_DISTRIBUTED_TASK_GRAPH_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_TASK_GRAPH_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "stan/math/gpu/distributed/tiled_matrix.hpp"
#include "stan/math/gpu/matrix/map_gpu.hpp"

namespace stan::math::gpu::detail {

/** A task's tiles on its device, in the order in which they were named. */
using tile_views = std::vector<view<double>>;

/** A tile, and what a task does with it. */
struct tile_use {
  tile of;
  starpu_data_access_mode mode;
};

inline tile_use reading(const tile& A) { return {A, STARPU_R}; }
inline tile_use updating(const tile& A) { return {A, STARPU_RW}; }
inline tile_use setting(const tile& A) { return {A, STARPU_W}; }

/**
 * One stage of a call. Every rank submits all its tasks, in the same order, and
 * StarPU runs each on one of them. What a task throws is kept for finish().
 */
class task_graph {
 public:
  task_graph(cluster_state& cluster, const char* stage)
      : cluster_(cluster), stage_(stage), name_(operation::name()) {}

  /** Runs `work(stream, tile_views)` on the rank that holds the first tile. */
  template <typename Work>
  void submit(std::initializer_list<tile_use> tiles, Work work) {
    std::vector<starpu_data_descr> uses;
    index column = 0;
    for (const tile_use& use : tiles) {
      uses.push_back({use.of.handle, use.mode});
      if (use.mode != STARPU_R) column = use.of.col;
    }
    const int rank = tiles.begin()->of.owner;
    task* mine = nullptr;
    if (rank == cluster_.job.rank()) {
      mine = new task{this, std::move(work), uses.size()};
      ++submitted_;
    }
    // Columns on the left come first: they lie on the critical path, and a tile
    // that takes all its updates in a row is fetched once.
    const auto priority =
        static_cast<int>((std::max<index>)(-column, workers::lowest_priority));
    const auto insert = [&](auto function, auto... first) {
      function(first..., codelet(), STARPU_DATA_MODE_ARRAY, uses.data(),
               static_cast<int>(uses.size()), STARPU_VALUE, &mine,
               sizeof(void*), STARPU_PRIORITY, priority, STARPU_EXECUTE_ON_NODE,
               rank, 0);
    };
    cluster_.job.size() > 1
        ? insert(starpu_mpi_task_insert, cluster_.job.for_tiles())
        : insert(starpu_task_insert);
  }

  /**
   * Ends one of `steps`. It drops the copies of other ranks' tiles once they
   * are used, and waits for the step before the last few, so that these copies
   * stay few. A rank that is alone has none, and looks far ahead.
   */
  void end_step(index steps) {
    constexpr index look_ahead = 3, lone_tasks = 10000;
    const bool is_alone = cluster_.job.size() == 1;
    if (!is_alone) starpu_mpi_cache_flush_all_data(cluster_.job.for_tiles());
    steps_ = steps;
    step_ends_.push_back(submitted_);
    while (step_ends_.size() > look_ahead &&
           (!is_alone || submitted_ - step_ends_.front() > lone_tasks))
      await_step();
  }

  /**
   * Waits for all tasks, and throws on every rank if any has failed. Tiles may
   * still be in flight, and their next use waits for them. The barrier in
   * starpu_mpi_wait_for_all would deadlock whenever it overtook a send.
   */
  void finish() {
    if (cluster_.job.size() > 1)
      starpu_mpi_cache_flush_all_data(cluster_.job.for_tiles());
    while (step_ends_.size() > 1) await_step();
    starpu_task_wait_for_all();
    if (steps_ > 0) report(1);
    cluster_.job.share(failure_);
  }

  /** The same, where tasks have set parts of `results`; all ranks get them all.
   */
  void finish(column_major<double>& results) {
    finish();
    cluster_.job.sum(results);
  }

 private:
  struct task {
    task_graph* graph;
    std::function<void(stream&, const tile_views&)> work;
    std::size_t tiles;
  };

  static starpu_codelet* codelet() {
    static starpu_codelet all_tasks = [] {
      starpu_codelet made;
      starpu_codelet_init(&made);
      made.opencl_funcs[0] = run;
      made.opencl_flags[0] = STARPU_OPENCL_ASYNC;
      made.nbuffers = STARPU_VARIABLE_NBUFFERS;
      made.name = "stan-math-gpu";
      return made;
    }();
    return &all_tasks;
  }

  static view<double> map_tile(const starpu_matrix_interface& A) {
    // NOLINTNEXTLINE: StarPU keeps the pointer as a number
    const cl::Buffer buffer(reinterpret_cast<cl_mem>(A.dev_handle), true);
    return view_of(
        map_gpu<double>(buffer, A.nx, A.ny, A.ld,
                        static_cast<index>(A.offset / sizeof(double))));
  }

  static void run(void** buffers, void* arguments) {
    task* address = nullptr;
    starpu_codelet_unpack_args(arguments, &address);
    const std::unique_ptr<task> mine(address);
    task_graph& graph = *mine->graph;
    graph.failure_.attempt([&] {
      const operation op(graph.name_);
      const stream_gpu::scope use(graph.cluster_.local->stream());
      tile_views tiles(mine->tiles);
      for (std::size_t t = 0; t < tiles.size(); ++t)
        tiles[t] = map_tile(*static_cast<starpu_matrix_interface*>(buffers[t]));
      mine->work(current_stream(), tiles);
      check(clFlush(current_stream().handle()), "clFlush");
    });
    const std::lock_guard<std::mutex> lock(graph.mutex_);
    ++graph.done_;
    graph.progressed_.notify_one();
  }

  /** Waits until as many tasks are done as the next step ends with. */
  void await_step() {
    {
      std::unique_lock<std::mutex> lock(mutex_);
      progressed_.wait(lock, [&] { return done_ >= step_ends_.front(); });
    }
    step_ends_.pop_front();
    report(static_cast<double>(++steps_done_) / static_cast<double>(steps_));
  }

  void report(double done) {
    if (cluster_.settings.progress)
      failure_.attempt([&] { cluster_.settings.progress(stage_, done); });
  }

  cluster_state& cluster_;
  const char* stage_;
  const char* name_;
  first_failure failure_;
  index submitted_ = 0;          ///< on this rank
  std::deque<index> step_ends_;  ///< of the steps not yet waited for
  index steps_ = 0;
  index steps_done_ = 0;
  std::mutex mutex_;
  std::condition_variable progressed_;
  index done_ = 0;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_DISTRIBUTED_TASK_GRAPH_HPP_
