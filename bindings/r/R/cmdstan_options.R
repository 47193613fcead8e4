# What cmdstanr needs to build a Stan program for the device.

# make skips a file whose path has a space, without a word.
suits_make <- function(path) grepl("^[[:alnum:]_./+-]+$", path)

cmdstan_options <- function(..., rebuild = TRUE) {
  # brms keeps these paths in a fit, and update() needs them after R restarts.
  folder <- tools::R_user_dir("stanmathgpu", "cache")
  in_folder <- function(name) {
    if (suits_make(folder)) dir.create(folder, showWarnings = FALSE, recursive = TRUE)
    file.path(if (suits_make(folder) && file.access(folder, 2) == 0) folder else tempdir(), name)
  }

  include <- system.file("include", package = "stanmathgpu")
  if (!suits_make(include)) {
    link <- in_folder(paste0("include", gsub("[^[:alnum:]]", "_", dirname(include))))
    if (!file.exists(link)) file.symlink(include, link)
    include <- link
  }
  options <- list(STAN_MATH_GPU_AUTO = TRUE, MAKEFILES = file.path(include, "stan/math/gpu/cmdstan/cmdstan.mk"))

  # cmdstanr reuses an executable whatever its options were, unless its user header is newer.
  if (rebuild) {
    options$USER_HEADER <- in_folder("stan_math_gpu_rebuild.hpp")
    file.create(options$USER_HEADER)
    Sys.setFileTime(options$USER_HEADER, Sys.time() + 365 * 24 * 3600)
  }
  utils::modifyList(options, list(...))
}
