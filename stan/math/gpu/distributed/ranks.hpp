#ifndef STAN_MATH_GPU_DISTRIBUTED_RANKS_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_RANKS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <functional>
#include <stdexcept>
#include <string_view>

#include "stan/math/gpu/distributed/failure.hpp"
#include "stan/math/gpu/distributed/starpu.hpp"
#include "stan/math/gpu/matrix/eigen.hpp"
#include "stan/math/gpu/support/environment.hpp"

namespace stan::math::gpu::detail {

/** A hash of a call's name and arguments. */
class fingerprint {
 public:
  template <typename... Parts>
  explicit fingerprint(const Parts&... parts) {
    (add(parts), ...);
  }

  void add(std::string_view bytes) {
    value_ = value_ * 1099511628211U + std::hash<std::string_view>()(bytes);
  }
  void add(double number) {
    add(std::string_view(reinterpret_cast<const char*>(&number),
                         sizeof(number)));
  }
  void add(const column_major<double>& A) {
    add(shape(A));
    add(std::string_view(reinterpret_cast<const char*>(A.data()),
                         A.size() * sizeof(double)));
  }

  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

/**
 * The processes of a job, and what they must agree on. Without a launcher there
 * is one, and MPI is not started. Every rank makes the same calls of this.
 */
class ranks {
 public:
  ranks() {
    if (!start_mpi()) return;
    MPI_Comm_dup(MPI_COMM_WORLD, &all_);
    MPI_Comm_dup(MPI_COMM_WORLD, &for_tiles_);
    MPI_Comm_rank(all_, &rank_);
    MPI_Comm_size(all_, &size_);
    MPI_Comm host = MPI_COMM_NULL;
    MPI_Comm_split_type(all_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL,
                        &host);
    MPI_Comm_rank(host, &rank_on_host_);
    MPI_Comm_size(host, &size_on_host_);
    MPI_Comm_free(&host);
  }

  ~ranks() {
    if (all_ == MPI_COMM_NULL) return;
    MPI_Comm_free(&all_);
    MPI_Comm_free(&for_tiles_);
  }

  ranks(const ranks&) = delete;
  ranks& operator=(const ranks&) = delete;

  int rank() const { return rank_; }
  int size() const { return size_; }
  int rank_on_host() const { return rank_on_host_; }
  int size_on_host() const { return size_on_host_; }

  /** StarPU's communicator, on which no message of the user's can arrive. */
  MPI_Comm for_tiles() const { return for_tiles_; }

  index least(index value) const {
    if (size_ > 1)
      MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MIN, all_);
    return value;
  }

  /** Each entry becomes its sum over the ranks. */
  void sum(column_major<double>& A) const {
    constexpr index most = index{1} << 24;
    for (index first = 0; first < A.size() && size_ > 1; first += most) {
      MPI_Allreduce(MPI_IN_PLACE, A.data() + first,
                    static_cast<int>((std::min)(most, A.size() - first)),
                    MPI_DOUBLE, MPI_SUM, all_);
    }
  }

  bool agree(const fingerprint& mine) const {
    const auto value = static_cast<index>(mine.value() >> 1);
    const index lowest = least(value);
    return lowest == -least(-value);
  }

  /** Starts every public function, so that ranks never drift apart. */
  void require_same(const fingerprint& call) const {
    if (!agree(call))
      fail<std::invalid_argument>(
          "the arguments differ between the ranks, or the ranks make different "
          "calls");
  }

  /** If any rank has failed, all throw the first failure. */
  void share(const first_failure& mine) const {
    const index first = least(mine.place() * size_ + rank_);
    if (first / size_ == first_failure::none) return;
    const auto root = static_cast<int>(first % size_);
    sent_exception sent =
        root == rank_ ? sent_exception::of(mine.thrown()) : sent_exception{};
    if (size_ > 1) {
      std::array<int, 3> head = {sent.type, sent.code,
                                 static_cast<int>(sent.message.size())};
      MPI_Bcast(head.data(), 3, MPI_INT, root, all_);
      sent.message.resize(head[2]);
      MPI_Bcast(sent.message.data(), head[2], MPI_CHAR, root, all_);
      sent.type = head[0];
      sent.code = head[1];
    }
    if (root == rank_) std::rethrow_exception(mine.thrown());
    sent.raise();
  }

  /** Calls `work` on each rank. If it throws on any, it does on all. */
  template <typename Work>
  void together(Work work) const {
    first_failure failure;
    failure.attempt(work);
    share(failure);
  }

 private:
  /** MPI can start only once, so it lasts until the program ends. */
  static bool start_mpi() {
    int started = 0;
    int threads = 0;
    MPI_Initialized(&started);
    if (started == 0) {
      if (environment("OMPI_COMM_WORLD_SIZE").empty() &&
          environment("PMIX_RANK").empty() && environment("PMI_RANK").empty())
        return false;
      MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &threads);
      std::atexit([] {
        if (!is_in_use.load()) MPI_Finalize();
      });
    }
    MPI_Query_thread(&threads);
    if (threads != MPI_THREAD_MULTIPLE)
      fail<std::invalid_argument>(
          "MPI must be started with MPI_THREAD_MULTIPLE. Or let the cluster "
          "start it");
    return true;
  }

  /** One set at a time. A rank that exits in mid-job ends the job with an
   * error. */
  struct claim {
    claim() {
      if (is_in_use.exchange(true))
        fail<std::invalid_argument>(
            "there is a cluster already, and a process can have only one");
    }
    ~claim() { is_in_use = false; }
  };

  static inline std::atomic<bool> is_in_use{false};
  claim claim_;
  MPI_Comm all_ = MPI_COMM_NULL;
  MPI_Comm for_tiles_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  int rank_on_host_ = 0;
  int size_on_host_ = 1;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_DISTRIBUTED_RANKS_HPP_
