// Helpers for tests that use the device.
#ifndef TEST_SUPPORT_DEVICE_HPP_
#define TEST_SUPPORT_DEVICE_HPP_

#include <cstdint>
#include <string>
#include <vector>

#include "stan/math/gpu.hpp"
#include "test/support/driver.hpp"
#include "test/support/expect.hpp"

namespace test {

namespace math = stan::math;
namespace cov = stan::math::gpu::cov;
using math::matrix_gpu;
using math::matrix_gpu_f;
using math::opencl_context;

inline constexpr auto Lower = math::TriangularViewGPU::Lower;
inline constexpr auto Upper = math::TriangularViewGPU::Upper;

template <typename T = double>
math::basic_matrix_gpu<T> up(const MatrixXd& A) {
  return math::basic_matrix_gpu<T>(A);
}

template <typename T>
MatrixXd down(const math::view_gpu<T>& A) {
  return from_matrix_gpu(A).template cast<double>();
}

/** A as a block at an odd offset, surrounded by NaN. */
template <typename T = double>
math::block_gpu<T> inset(const MatrixXd& A) {
  MatrixXd frame = MatrixXd::Constant(A.rows() + 4, A.cols() + 3, not_a_number);
  frame.block(3, 1, A.rows(), A.cols()) = A;
  return up<T>(frame).block(3, 1, A.rows(), A.cols());
}

/** A as the transposed view of its transpose. */
template <typename T = double>
math::block_gpu<T> by_rows(const MatrixXd& A) {
  return up<T>(A.transpose()).transpose();
}

/** A as T holds it. */
template <typename T>
MatrixXd rounded(const MatrixXd& A) {
  return A.cast<T>().template cast<double>();
}

/** Whether A is within `ulps` roundoffs of B, relative to B's largest entry. */
template <typename T>
::testing::AssertionResult near(const math::view_gpu<T>& A, const MatrixXd& B,
                                double ulps) {
  const double found = distance(down(A), B) / roundoff<T>;
  if (found <= ulps) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << A.rows() << " x " << A.cols() << " is off by " << found
         << " roundoffs";
}

#define EXPECT_CLOSE(A, B, ulps) EXPECT_TRUE(::test::near(A, B, ulps))
#define EXPECT_SAME(A, B) EXPECT_CLOSE(A, B, 0)

namespace detail = math::gpu::detail;

inline detail::device& device() { return detail::current_device(); }

inline bool on_tensor_path() {
  return opencl_context.description().find("kernel path: tensor") !=
         std::string::npos;
}

/** Whether the kernels are the tensor path's, or their twins in multiply-adds.
 */
template <typename T = double>
bool on_dataflow_path() {
  return detail::backend_of<T>(detail::current_stream())
             .description()
             .rfind("portable", 0) != 0;
}

/** A fallback gives right results, and so would hide a broken tensor kernel. */
class no_fallback : public ::testing::Environment {
  void TearDown() override {
    if (driver().contexts == 0) return;
    const std::string both = opencl_context.description() +
                             device().kernels->for_float->description();
    EXPECT_EQ(both.find(".0, the "), std::string::npos) << both;
  }
};
inline const auto* const fallback_check =
    ::testing::AddGlobalTestEnvironment(new no_fallback);

/** The portable kernels' shapes, which a test may change for a while. */
template <typename T>
detail::portable::tuning& portable_shapes() {
  return dynamic_cast<detail::portable::backend<T>&>(
             detail::backend_of<T>(detail::current_stream()))
      .shapes;
}

/** Likewise those of NVIDIA's back end, which must be in use. */
template <typename T = double>
detail::nvidia::tuning& nvidia_shapes() {
  return dynamic_cast<detail::nvidia::backend<T>&>(
             detail::backend_of<T>(detail::current_stream()))
      .variants.front();
}

/** Whether the products in a factorisation of this order are from bytes, which
 * take a workspace. */
inline bool uses_int8(int n) {
  const auto* kernels = dynamic_cast<detail::nvidia::backend<double>*>(
      device().kernels->for_double.get());
  return kernels != nullptr && kernels->int8.takes(n / 2, n / 2, n / 2);
}

/** What that workspace may add to a peak, in n x n matrices: 14 bytes for each
 * entry of A, B and C. */
inline double int8_matrices(int n) { return uses_int8(n) ? 3 * 14 / 8.0 : 0; }

/** The launches that `call` makes. */
template <typename Call>
std::int64_t launches_of(Call call) {
  const std::int64_t before = opencl_context.counters().launches;
  call();
  return opencl_context.counters().launches - before;
}

/** Each tile and block size t of any tuning, as t - 1, t and t + 1. */
inline std::vector<int> edge_sizes() {
  std::vector<int> sizes = {1, 2, 45};
  for (int t = 4; t <= 256; t *= 2)
    sizes.insert(sizes.end(), {t - 1, t, t + 1});
  return sizes;
}

inline MatrixXd L3() { return rows_of({{2, 0, 0}, {1, 3, 0}, {-1, 2, 4}}); }
inline MatrixXd S3() { return rows_of({{4, 2, -2}, {2, 10, 5}, {-2, 5, 21}}); }

}  // namespace test
#endif  // TEST_SUPPORT_DEVICE_HPP_
