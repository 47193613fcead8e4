// The library's version and its switch.
#ifndef STAN_MATH_GPU_SUPPORT_CONFIG_HPP_
#define STAN_MATH_GPU_SUPPORT_CONFIG_HPP_

#define STAN_MATH_GPU_VERSION_MAJOR 1
#define STAN_MATH_GPU_VERSION_MINOR 2
#define STAN_MATH_GPU_VERSION_PATCH 0

/** The version as one number: 10203 is 1.2.3. */
// clang-format off
#define STAN_MATH_GPU_VERSION (STAN_MATH_GPU_VERSION_MAJOR * 10000 + \
    STAN_MATH_GPU_VERSION_MINOR * 100 + STAN_MATH_GPU_VERSION_PATCH)
// clang-format on

// Under CmdStan, STAN_OPENCL also starts Stan's own backend, so the headers
// test a macro that can be set alone, or held off by STAN_MATH_GPU_OFF.
#if defined(STAN_OPENCL) && !defined(STAN_MATH_GPU) && \
    !defined(STAN_MATH_GPU_OFF)
#define STAN_MATH_GPU
#endif
#endif  // STAN_MATH_GPU_SUPPORT_CONFIG_HPP_
