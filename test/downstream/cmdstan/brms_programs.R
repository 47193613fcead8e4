# Writes brms's Stan code and data in this folder: for models with gp() terms, and then for models of many rows.
set.seed(1)
d <- data.frame(x = seq(0, 12, length.out = 14), w = rnorm(14), g = gl(2, 7))
d$y <- sin(d$x) + rnorm(14, 0, 0.3)
d$k <- rpois(14, exp(sin(d$x)))

write_model <- function(name, formula, ...) {
  writeLines(brms::stancode(formula, data = d, ...), paste0(name, ".stan"))
  values <- unclass(brms::standata(formula, data = d, ...))
  jsonlite::write_json(values, paste0(name, ".json"), auto_unbox = TRUE, digits = NA)
}

write_model("brms_exact", y ~ w + gp(x, cov = "exponential"))
write_model("brms_by_group", k ~ gp(x, w, by = g, iso = FALSE, cov = "matern32"), family = poisson())
write_model("brms_two_terms", y ~ gp(x, w) + gp(x, k = 8, c = 1.5))

d$id <- factor(1:14)
A <- structure(exp(-as.matrix(dist(d$x))), dimnames = list(d$id, d$id))
write_model("dense_errors", y ~ w + fcor(A), family = brms::student(), data2 = list(A = A))
write_model("dense_groups", y ~ w + (1 + w | gr(id, cov = A)), data2 = list(A = A))

n <- 150
d <- data.frame(x = rnorm(n), w = runif(n, 0.5, 2), g = gl(10, 15), level = ordered(sample(4, n, TRUE)),
                censored = sample(-1:1, n, TRUE), y = rnorm(n), time = rexp(n), share = rbeta(n, 2, 2),
                k = rpois(n, 1.5), bit = rbinom(n, 1, 0.4), class = sample(3, n, TRUE))
d$amount <- d$time * d$bit

write_model("rows_gaussian", brms::bf(y ~ s(x) + gp(w, k = 8, c = 1.5) + mo(level), sigma ~ x + (1 | g)))
write_model("rows_student", y | weights(w) ~ x + (1 + x | g), family = brms::student())
write_model("rows_bernoulli", bit ~ x + (1 + x | g), family = brms::bernoulli())
write_model("rows_binomial", k | trials(20) ~ x + (1 | g), family = binomial())
write_model("rows_poisson", k | trunc(ub = 20) ~ x + (1 | g), family = poisson())
write_model("rows_threaded", k ~ x + (1 + x | g), family = brms::negbinomial(), threads = brms::threading(2))
write_model("rows_gamma", time ~ x + (1 | g), family = Gamma("log"))
write_model("rows_lognormal", time ~ x + (1 | g), family = brms::lognormal())
write_model("rows_weibull", time | cens(censored) ~ x + (1 | g), family = brms::weibull())
write_model("rows_beta", share ~ x + (1 | g), family = brms::Beta())
write_model("rows_cumulative", level ~ x + (1 | g), family = brms::cumulative())
write_model("rows_categorical", class ~ x + (1 | g), family = brms::categorical())
write_model("rows_inflated", brms::bf(k ~ x + (1 | g), zi ~ x), family = brms::zero_inflated_negbinomial())
write_model("rows_hurdle", amount ~ x + (1 | g), family = brms::hurdle_lognormal())
write_model("rows_mixture", y ~ x + (1 | g), family = brms::mixture(gaussian, gaussian))
write_model("rows_nonlinear", brms::bf(y ~ a * exp(b * x), a ~ 1 + (1 | g), b ~ w, nl = TRUE))
