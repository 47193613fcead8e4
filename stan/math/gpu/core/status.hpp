// Where kernels leave what a public function needs to know at its end.
#ifndef STAN_MATH_GPU_CORE_STATUS_HPP_
#define STAN_MATH_GPU_CORE_STATUS_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include "stan/math/gpu/core/view_argument.hpp"

namespace stan::math::gpu::detail {

inline constexpr const char* status_source =
#include "stan/math/gpu/core/status.cl"
    ;  // NOLINT(whitespace/semicolon)

/** The twin of `status` in status.cl. */
template <typename T>
struct status_word {
  cl_uint failed_pivot;   ///< counted from 1; 0 if none failed
  cl_uint largest;        ///< the leading 32 bits of the largest |entry|
  cl_uint asymmetry;      ///< and of the largest asymmetry
  cl_uint rounded_pivot;  ///< the first lost in rounding, counted from the end
  cl_uint is_suspect;     ///< whether some item of a batch fails some check
  T pivot;
};

/** A status word on the device, as a part of a factorisation sees it. */
struct pivot_status {
  cl_mem word;
  index before = 0;  ///< pivots that come before this part

  pivot_status after(index pivots) const { return {word, before + pivots}; }
};

inline void add_argument(argument_list& list, const pivot_status& pivots) {
  list.add(narrow(pivots.before));
  list.add(pivots.word);
}

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_CORE_STATUS_HPP_
