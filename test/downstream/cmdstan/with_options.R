# What a user of cmdstanr or brms sees, whose model was first built plain.
library(cmdstanr)
options <- function() stanmathgpu::cmdstan_options(TARGET_ARCH = "-O0")
fit_of <- function(model) {
  model$sample("data.json", chains = 1, iter_warmup = 30, iter_sampling = 30, seed = 1, refresh = 0)
}
is_for_device <- function(model) "STAN_MATH_GPU=true" %in% system2(model$exe_file(), "info", stdout = TRUE)

stopifnot(!is_for_device(cmdstan_model("marginal.stan", cpp_options = list(TARGET_ARCH = "-O0"))))
model <- cmdstan_model("marginal.stan", cpp_options = options())
stopifnot(is_for_device(model))

message("== small")
fit <- fit_of(model)
message("== device")
Sys.setenv(STAN_MATH_GPU_THRESHOLD = 0)
stopifnot(min(fit_of(model)$draws("rho")) > 0)

d <- data.frame(x = seq(0, 12, length.out = 14))
d$y <- sin(d$x) + 0.3 * cos(7 * d$x)
with_brms <- function(formula, ...) {
  fit <- brms::brm(formula, d, backend = "cmdstanr", stan_model_args = list(cpp_options = options()),
                   chains = 1, iter = 40, seed = 1, control = list(max_treedepth = 4), ...)
  stopifnot(brms::ndraws(fit) == 20)
}
message("== brms")
with_brms(y ~ gp(x, cov = "exponential"))
message("== threading")
with_brms(y ~ x, threads = brms::threading(2))
