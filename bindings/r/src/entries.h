// A device matrix as an R matrix of doubles. It is an ALTREP vector, so R asks
// it for its entries when they are saved. Its first datum points to the
// device's matrix, and its second is a copy on the host; either may be NULL.
#ifndef BINDINGS_R_SRC_ENTRIES_H_
#define BINDINGS_R_SRC_ENTRIES_H_

#if __has_include(<Rcpp.h>)
#include <Rcpp/Light>
// R's own headers must follow Rcpp's.
#include <R_ext/Altrep.h>  // NOLINT(build/include_order)

#include <algorithm>

#include "eigen.h"  // NOLINT(build/include_subdir)
#include "stan/math/gpu.hpp"

namespace entries {

using view = stan::math::view_gpu<double>;
using pointer = Rcpp::XPtr<view>;

inline R_altrep_class_t type;

inline Rcpp::NumericMatrix download(const view& A) {
  Rcpp::NumericMatrix host(static_cast<int>(A.rows()),
                           static_cast<int>(A.cols()));
  stan::math::copy(Eigen::MatrixXd::Map(host.begin(), A.rows(), A.cols()), A);
  return host;
}

inline SEXP wrap(const view& A) {
  Rcpp::RObject made = R_new_altrep(type, pointer(new view(A)), R_NilValue);
  made.attr("dim") = Rcpp::Dimension(A.rows(), A.cols());
  return made;
}

/** Whether x is ours and has its entries on the device. */
inline bool is_uploaded(SEXP x) {
  return R_altrep_inherits(x, type) && R_altrep_data1(x) != R_NilValue;
}

/** Ours, or a vector or matrix of doubles, on the device. */
inline view on_device(SEXP x) {
  if (is_uploaded(x)) return *pointer(R_altrep_data1(x));
  const stan::math::matrix_gpu A(
      Eigen::MatrixXd::Map(REAL(x), Rf_nrows(x), Rf_ncols(x)));
  if (R_altrep_inherits(x, type)) {
    R_set_altrep_data1(x, pointer(new view(A)));
    R_set_altrep_data2(x, R_NilValue);
  }
  return A;
}

/** R calls this and those below, so they raise R's errors. */
inline SEXP on_host(SEXP x) {
  BEGIN_RCPP
  if (R_altrep_data2(x) != R_NilValue) return R_altrep_data2(x);
  return download(*pointer(R_altrep_data1(x)));
  END_RCPP
}

inline void register_type(DllInfo* package) {
  type = R_make_altreal_class("gpu_entries", "stanmathgpu", package);
  R_set_altrep_Length_method(type, [](SEXP x) -> R_xlen_t {
    if (R_altrep_data2(x) != R_NilValue) return XLENGTH(R_altrep_data2(x));
    return static_cast<view*>(R_ExternalPtrAddr(R_altrep_data1(x)))->size();
  });
  R_set_altvec_Dataptr_method(type, [](SEXP x, Rboolean writable) -> void* {
    R_set_altrep_data2(x, on_host(x));
    if (writable != FALSE) R_set_altrep_data1(x, R_NilValue);
    return REAL(R_altrep_data2(x));
  });
  // The device's matrix never changes, so copies can share that alone.
  R_set_altrep_Duplicate_method(type, [](SEXP x, Rboolean /*deep*/) {
    const bool is_on_device = R_altrep_data1(x) != R_NilValue;
    const Rcpp::RObject own =
        is_on_device ? R_NilValue : Rf_duplicate(R_altrep_data2(x));
    return R_new_altrep(type, R_altrep_data1(x), own);
  });
  R_set_altrep_Serialized_state_method(type, on_host);
  R_set_altrep_Unserialize_method(type, [](SEXP /*class*/, SEXP saved) {
    return R_new_altrep(type, R_NilValue, saved);
  });
}

}  // namespace entries

#endif
#endif  // BINDINGS_R_SRC_ENTRIES_H_
