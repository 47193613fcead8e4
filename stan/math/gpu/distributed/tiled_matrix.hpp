#ifndef STAN_MATH_GPU_DISTRIBUTED_TILED_MATRIX_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_TILED_MATRIX_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "stan/math/gpu/distributed/cluster.hpp"
#include "stan/math/gpu/matrix/eigen_transfer.hpp"

namespace stan::math::gpu::detail {

/** One tile. StarPU allocates it wherever a task first writes it. */
struct tile {
  starpu_data_handle_t handle;
  int owner;
  index col;
};

/** A matrix in tiles that are dealt to the ranks; if lower, only those on and
 * below the diagonal. */
class tiled_matrix {
 public:
  tiled_matrix(std::shared_ptr<cluster_state> cluster, index rows, index cols,
               band stored)
      : cluster_(std::move(cluster)),
        rows_(rows),
        cols_(cols),
        order_(cluster_->settings.tile) {
    const int size = cluster_->job.size();
    const double entries = static_cast<double>(rows) *
                           static_cast<double>(cols) /
                           (stored.high == 0 ? 2 : 1);
    cluster_->job.together([&] {
      cluster_->local->require_space((std::min)(order_, (std::max)(rows, cols)),
                                     sizeof(double) * entries / size);
    });
    handles_.resize(tile_rows() * tile_cols());
    for (index j = 0; j < tile_cols(); ++j) {
      for (index i = stored.high == 0 ? j : 0; i < tile_rows(); ++i) {
        starpu_data_handle_t& handle = handles_[i + j * tile_rows()];
        starpu_matrix_data_register(&handle, -1, 0, height(i), height(i),
                                    width(j), sizeof(double));
        if (size > 1)
          starpu_mpi_data_register_comm(handle, cluster_->next_tag++,
                                        cluster_->owner(i, j),
                                        cluster_->job.for_tiles());
      }
    }
  }

  ~tiled_matrix() {
    for (starpu_data_handle_t handle : handles_) {
      if (handle != nullptr) starpu_data_unregister_no_coherency(handle);
    }
  }

  tiled_matrix(const tiled_matrix&) = delete;
  tiled_matrix& operator=(const tiled_matrix&) = delete;

  const std::shared_ptr<cluster_state>& cluster() const { return cluster_; }
  index rows() const { return rows_; }
  index cols() const { return cols_; }
  index tile_rows() const { return ceil_div(rows_, order_); }
  index tile_cols() const { return ceil_div(cols_, order_); }
  /** The first row of the tiles (i, :), or column of the tiles (:, i). */
  Eigen::Index first(index i) const { return eigen_index(i * order_); }
  Eigen::Index height(index i) const {
    return eigen_index((std::min)(order_, rows_ - i * order_));
  }
  Eigen::Index width(index j) const {
    return eigen_index((std::min)(order_, cols_ - j * order_));
  }

  tile operator()(index i, index j = 0) const {
    return {handles_[i + j * tile_rows()], cluster_->owner(i, j), j};
  }

 private:
  std::shared_ptr<cluster_state> cluster_;
  index rows_;
  index cols_;
  index order_;
  std::vector<starpu_data_handle_t> handles_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_DISTRIBUTED_TILED_MATRIX_HPP_
