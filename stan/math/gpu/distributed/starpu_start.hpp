#ifndef STAN_MATH_GPU_DISTRIBUTED_STARPU_START_HPP_
#define STAN_MATH_GPU_DISTRIBUTED_STARPU_START_HPP_

#include "stan/math/gpu/support/config.hpp"
#ifdef STAN_MATH_GPU

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>

#include "stan/math/gpu/support/environment.hpp"
#include "stan/math/gpu/support/text.hpp"

namespace stan::math::gpu::detail {

/** Sets an environment variable for a while, since StarPU reads it as it
 * starts. */
class starpu_setting {
 public:
  /** An empty value, or the user's own unless `insist`, leaves it alone. */
  starpu_setting(const char* name, const std::string& value,
                 bool insist = false)
      : name_(name), before_(environment(name)) {
    if (!value.empty() && (insist || before_.empty()))
      setenv(name, value.c_str(), 1);
  }
  ~starpu_setting() {
    before_.empty() ? unsetenv(name_) : setenv(name_, before_.c_str(), 1);
  }
  starpu_setting(const starpu_setting&) = delete;
  starpu_setting& operator=(const starpu_setting&) = delete;

 private:
  const char* name_;
  std::string before_;
};

/**
 * Held by one of a user's processes on a host at a time. As StarPU starts it
 * may rewrite the host's bus calibration, and it aborts if it reads one that
 * another process has half written.
 */
class starpu_turn {
 public:
  /** Waits for the turn, unless the file cannot be made. It is not in TMPDIR,
   * which may differ between jobs. */
  starpu_turn()
      : file_(open(text("/tmp/stan-math-gpu-", geteuid(), ".lock").c_str(),
                   O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600)) {
    while (flock(file_, LOCK_EX) != 0 && errno == EINTR) continue;
  }
  ~starpu_turn() {
    flock(file_, LOCK_UN);  // closing would not do while a fork has the file
    close(file_);
  }
  starpu_turn(const starpu_turn&) = delete;
  starpu_turn& operator=(const starpu_turn&) = delete;

 private:
  int file_;
};

}  // namespace stan::math::gpu::detail

#endif  // STAN_MATH_GPU
#endif  // STAN_MATH_GPU_DISTRIBUTED_STARPU_START_HPP_
