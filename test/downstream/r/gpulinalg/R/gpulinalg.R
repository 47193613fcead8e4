# Calls the device. A child of mclapply cannot use one that its parent has
# started, so there, and only there, R's own function stands in.
on_device <- function(routine, fallback, ...) {
  matrices <- lapply(list(...), function(x) as.matrix(x) + 0)
  tryCatch(
    do.call(.Call, c(routine, matrices, PACKAGE = "gpulinalg")),
    `std::system_error` = function(error) {
      if (!grepl("was forked", conditionMessage(error))) stop(error)
      do.call(fallback, matrices)
    }
  )
}

gpu_chol <- function(a) on_device("gpu_chol", chol, a)
gpu_solve <- function(a, b = diag(nrow(a))) on_device("gpu_solve", solve, a, b)
gpu_multiply <- function(a, b) on_device("gpu_multiply", `%*%`, a, b)
