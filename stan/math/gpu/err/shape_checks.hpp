// Checks of sizes, for anything with rows() and cols(), on the host or not.
#ifndef STAN_MATH_GPU_ERR_SHAPE_CHECKS_HPP_
#define STAN_MATH_GPU_ERR_SHAPE_CHECKS_HPP_

#include <cstdint>
#include <stdexcept>
#include <utility>

#include "stan/math/gpu/support/operation.hpp"

namespace stan::math::gpu::detail {

template <typename M>
void require_square(const char* name, const M& A) {
  if (A.rows() != A.cols())
    fail<std::invalid_argument>(name, " is ", shape(A), ", but must be square");
}

template <typename M1, typename M2>
void require_same_shape(const char* name1, const M1& A, const char* name2,
                        const M2& B) {
  const auto extents = [](const auto& M) {
    return std::pair<std::int64_t, std::int64_t>(M.rows(), M.cols());
  };
  if (extents(A) != extents(B)) {
    fail<std::invalid_argument>(name1, " is ", shape(A), " and ", name2, " is ",
                                shape(B), ", but their sizes must match");
  }
}

/** That the product of A and B exists. */
template <typename M1, typename M2>
void require_multipliable(const char* name1, const M1& A, const char* name2,
                          const M2& B) {
  if (A.cols() != B.rows()) {
    fail<std::invalid_argument>(name1, " is ", shape(A), " and ", name2, " is ",
                                shape(B), ", but the columns of ", name1,
                                " must match the rows of ", name2);
  }
}

/** That v is a row or a column of `size` entries. */
template <typename M>
void require_vector(const char* name, const M& v, std::int64_t size) {
  const bool is_vector = v.rows() == 1 || v.cols() == 1 || size == 0;
  if (!is_vector || v.rows() * v.cols() != size) {
    fail<std::invalid_argument>(name, " is ", shape(v),
                                ", but must be a vector of ", size, " entries");
  }
}

template <typename M>
void require_block(const M& A, std::int64_t i, std::int64_t j,
                   std::int64_t rows, std::int64_t cols) {
  if (i < 0 || j < 0 || rows < 0 || cols < 0 || rows > A.rows() - i ||
      cols > A.cols() - j) {
    fail<std::invalid_argument>("a ", shape(rows, cols), " block at (", i, ", ",
                                j, ") is out of range in a ", shape(A),
                                " matrix");
  }
}

template <typename A, typename B>
void require_same_rows(const char* a_name, const A& a, const char* b_name,
                       const B& b) {
  if (a.rows() != b.rows()) {
    fail<std::invalid_argument>(a_name, " is ", shape(a), " and ", b_name,
                                " is ", shape(b),
                                ", but their rows must match");
  }
}

template <typename Matrix>
void require_tall(const char* name, const Matrix& A) {
  if (A.rows() < A.cols())
    fail<std::invalid_argument>(name, " is ", shape(A),
                                ", but must have no more columns than rows");
}

}  // namespace stan::math::gpu::detail
#endif  // STAN_MATH_GPU_ERR_SHAPE_CHECKS_HPP_
