#ifndef STAN_MATH_GPU_PROB_VECCHIA_VECCHIA_GPU_HPP_
#define STAN_MATH_GPU_PROB_VECCHIA_VECCHIA_GPU_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <algorithm>
#include <cstdint>
#include <memory>
#include <new>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "stan/math/gpu/matrix/copy.hpp"
#include "stan/math/gpu/prob/vecchia/neighbours.hpp"

namespace stan::math::gpu {

/** The type of given_order. */
struct given_order_t {};
/** Asks a vecchia_gpu to keep the points in the caller's order. */
inline constexpr given_order_t given_order{};

namespace detail {

/** Points and their neighbours, as the kernels need them. */
template <typename T>
struct neighbour_graph {
  Eigen::VectorXd
      scales;  ///< of the columns of X, in the distances between neighbours
  column_major<double> points;  ///< on the host, one a column, divided by those
  std::vector<int> order;
  view<T> X;
  view<int> neighbours;  ///< a column for each point; -1 for none
  /** Point i is a neighbour at places(starts(i)) up to places(starts(i + 1)).
   */
  view<int> starts;
  view<int> places;  ///< in `neighbours`, counted column by column

  /** Points, one a column, in the units of the search. */
  column_major<double> scaled(const column_major<double>& given) const {
    column_major<double> all = given.array().colwise() / scales.array();
    if (!all.allFinite())
      fail<std::domain_error>(
          "a coordinate overflows when it is divided by its scale");
    return all;
  }
};

/** Calls `work`, which holds m neighbours for each of some points on the host.
 */
template <typename Work>
auto with_host_memory_for(index points, index m, Work work) {
  constexpr const char* fewer = "Use fewer points or neighbours";
  const memory_advice advice(fewer);
  try {
    return work();
  } catch (const std::bad_alloc&) {
    fail_opencl(CL_OUT_OF_HOST_MEMORY, "the host is out of memory: ", points,
                " points with ", m, " neighbours need over ",
                points * (m + 8) * 8 >> 20, " MiB. ", fewer,
                ", or allow more memory (ulimit -v)");
  }
}

/** Sends the table, and its inverse, which a counting sort finds. */
template <typename T>
void send_neighbours(stream& on, neighbour_graph<T>& graph,
                     const column_major<int>& table) {
  Eigen::VectorXi starts = Eigen::VectorXi::Zero(table.cols() + 1);
  const int* neighbour = table.data();
  const auto entries = static_cast<int>(table.size());
  for (int e = 0; e < entries; ++e) {
    if (neighbour[e] >= 0) ++starts(neighbour[e]);
  }
  std::partial_sum(starts.data(), starts.data() + starts.size(), starts.data());
  Eigen::VectorXi places(starts(table.cols()));
  for (int e = entries - 1; e >= 0; --e) {
    if (neighbour[e] >= 0) places(--starts(neighbour[e])) = e;
  }
  graph.neighbours = send_matrix<int>(on, table);
  graph.starts = send_matrix<int>(on, starts);
  graph.places = send_matrix<int>(on, places);
}

}  // namespace detail

/**
 * Points in an order, each with its nearest earlier neighbours: all that
 * Vecchia's approximation needs to know of X. Distances are Euclidean, with
 * each column divided by its scale if there are any. It never changes, and
 * copies share their memory.
 * @tparam T the precision in which the device holds the points
 */
template <typename T = double>
class vecchia_gpu {
 public:
  /**
   * Shuffles the rows of X, and finds up to m neighbours for each.
   * @throw std::invalid_argument if m is negative, or past 256 when there are
   * more points, or points times (m + 1) is past 10^9
   * @throw std::domain_error if X is not finite
   */
  template <typename Derived>
  vecchia_gpu(const Eigen::DenseBase<Derived>& X, std::int64_t m,
              std::uint64_t seed = 0) {
    build(X, m, Eigen::VectorXd::Ones(X.cols()), seed);
  }

  /** The same for the order of X's rows. */
  template <typename Derived>
  vecchia_gpu(const Eigen::DenseBase<Derived>& X, std::int64_t m,
              given_order_t /*tag*/) {
    build(X, m, Eigen::VectorXd::Ones(X.cols()), std::nullopt);
  }

  /**
   * The same, with a scale for each column, such as the covariance's length
   * scales. Predictions find their neighbours likewise.
   * @throw std::domain_error if one is not positive and finite
   */
  template <typename Derived, typename Scales>
  vecchia_gpu(const Eigen::DenseBase<Derived>& X, std::int64_t m,
              const Eigen::DenseBase<Scales>& scales, std::uint64_t seed = 0) {
    build(X, m, as_scales(scales, X.cols()), seed);
  }

  /** The same for the order of X's rows. */
  template <typename Derived, typename Scales>
  vecchia_gpu(const Eigen::DenseBase<Derived>& X, std::int64_t m,
              const Eigen::DenseBase<Scales>& scales, given_order_t /*tag*/) {
    build(X, m, as_scales(scales, X.cols()), std::nullopt);
  }

  /** The same with the scales in a std::vector, or a list in braces. */
  template <typename Derived, typename Order = std::uint64_t>
  vecchia_gpu(const Eigen::DenseBase<Derived>& X, std::int64_t m,
              const std::vector<double>& scales, Order seed_or_given_order = 0)
      : vecchia_gpu(
            X, m,
            Eigen::VectorXd::Map(scales.data(),
                                 static_cast<Eigen::Index>(scales.size())),
            seed_or_given_order) {}

  /** Shares the memory. Moving does so too. */
  vecchia_gpu(const vecchia_gpu&) = default;
  /** Shares the memory. */
  vecchia_gpu& operator=(const vecchia_gpu&) = default;

  /** The number of points. */
  std::int64_t rows() const { return graph_->X.rows; }
  /** The coordinates of a point. */
  std::int64_t cols() const { return graph_->X.cols; }
  /** The rows of X, from 0, in the order of conditioning. */
  const std::vector<int>& order() const { return graph_->order; }

  /** Row i has the neighbours of row i of X, nearest first, and then -1. */
  Eigen::MatrixXi neighbours() const {
    const detail::view<int>& table = graph_->neighbours;
    const detail::device_operation op("vecchia_gpu::neighbours", table);
    detail::column_major<int> host(table.rows, table.cols);
    if (!table.empty()) download(op.on(), host, table);
    return host.transpose();
  }

  /// @cond
  friend const detail::neighbour_graph<T>& graph_of(const vecchia_gpu& v) {
    return *v.graph_;
  }
  /// @endcond

 private:
  template <typename Scales>
  static Eigen::VectorXd as_scales(const Eigen::DenseBase<Scales>& given,
                                   std::int64_t columns) {
    const detail::operation op("vecchia_gpu");
    detail::require_vector("scales", given, columns);
    const detail::column_major<double> plain =
        given.derived().matrix().template cast<double>();
    Eigen::VectorXd scales = Eigen::VectorXd::Map(plain.data(), plain.size());
    for (Eigen::Index c = 0; c < scales.size(); ++c)
      detail::require_positive("a scale", scales(c));
    return scales;
  }

  template <typename Derived>
  void build(const Eigen::DenseBase<Derived>& X, std::int64_t m,
             const Eigen::VectorXd& scales, std::optional<std::uint64_t> seed) {
    const detail::device_operation op("vecchia_gpu");
    detail::require_neighbour_count(X.rows(), m);
    const std::int64_t most = (std::min<std::int64_t>)(m, X.rows() - 1);
    graph_ = detail::with_host_memory_for(X.rows(), most, [&] {
      return connect(op, X, static_cast<int>(most), scales, seed);
    });
  }

  template <typename Derived>
  static auto connect(const detail::device_operation& op,
                      const Eigen::DenseBase<Derived>& X, int m,
                      const Eigen::VectorXd& scales,
                      std::optional<std::uint64_t> seed) {
    const std::int64_t n = X.rows();
    detail::neighbour_graph<T> graph;
    graph.scales = scales;
    graph.points = graph.scaled(detail::point_columns("X", X));
    graph.order = detail::shuffled_order(n, seed.value_or(0));
    if (!seed) std::iota(graph.order.begin(), graph.order.end(), 0);
    graph.X = detail::empty_view<T>(n, X.cols());
    if (n > 0) {
      graph.X = detail::send_matrix<T>(op.on(), X);
      send_neighbours(op.on(), graph,
                      detail::earlier_neighbours(graph.points, graph.order, m));
    }
    return std::make_shared<const detail::neighbour_graph<T>>(std::move(graph));
  }

  std::shared_ptr<const detail::neighbour_graph<T>> graph_;
};

/// @cond
template <typename Derived, typename... Rest>
vecchia_gpu(const Eigen::DenseBase<Derived>&, std::int64_t, Rest...)
    -> vecchia_gpu<detail::real_for<typename Derived::Scalar>>;
/// @endcond

}  // namespace stan::math::gpu

namespace stan::math {
using gpu::given_order;
using gpu::vecchia_gpu;
}  // namespace stan::math

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_PROB_VECCHIA_VECCHIA_GPU_HPP_
