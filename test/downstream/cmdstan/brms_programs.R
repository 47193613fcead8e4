# Writes brms's Stan code and data for models with gp() terms, in this folder.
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
