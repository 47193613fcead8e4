// Eigen as a system header, which gives none of its hundreds of warnings.
#ifndef BINDINGS_R_SRC_EIGEN_H_
#define BINDINGS_R_SRC_EIGEN_H_

#if __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif
#include <Eigen/Dense>

#endif  // BINDINGS_R_SRC_EIGEN_H_
