library(stanmathgpu)
near <- function(x, y) isTRUE(all.equal(x, y, tolerance = 1e-8, check.attributes = FALSE))

fit <- gpu_gp(dist ~ speed, rbind(cars, NA))
covariance <- function(p, a, b) p[[1]]^2 * exp(-outer(a, b, "-")^2 / (2 * p[[2]]^2))
noisy <- function(p) covariance(p, cars$speed, cars$speed) + diag(p[[3]]^2, 50)
y <- cars$dist - mean(cars$dist)
likelihood <- function(p) -(determinant(2 * pi * noisy(p))$modulus + sum(y * solve(noisy(p), y))) / 2
p <- coef(fit)
k <- covariance(p, cars$speed, 21)
found <- predict(fit, data.frame(speed = c(21, NA)), se.fit = TRUE, interval = "prediction")
stopifnot(
  near(c(logLik(fit)), c(likelihood(p))),
  vapply(1:3, function(i) likelihood(replace(p, i, 1.02 * p[i])) < likelihood(p), TRUE),
  near(found$fit[1, "fit"], mean(cars$dist) + sum(k * solve(noisy(p), y))),
  near(found$se.fit[1]^2, p[[1]]^2 - sum(k * solve(noisy(p), k))),
  near(found$fit[1, "upr"] - found$fit[1, "fit"], qnorm(0.975) * sqrt(found$se.fit[1]^2 + p[[3]]^2)),
  is.na(found$fit[2, ]),
  grepl("exp_quad kernel, on 50 points", capture.output(fit)[1])
)

stopifnot(
  nobs(fit) == 50, sigma(fit) == p[["sigma"]], near(fitted(fit) + residuals(fit), cars$dist),
  near(sum(residuals(fit)^2), sum((p[[3]]^2 * solve(noisy(p), y))^2)), near(deviance(fit), sum(residuals(fit)^2))
)

# A signal of a short length scale is not taken for noise.
wave <- seq(0, 1, length.out = 150)
stopifnot(
  logLik(gpu_gp(c(time(nottem)), c(nottem))) > -667,
  logLik(gpu_gp(wave, sin(16 * pi * wave))) > 1000,
  sigma(gpu_gp(cbind(wave, cos(77 * wave^2)), sin(24 * pi * wave), separate_scales = TRUE)) < 0.01
)

refuses <- function(call, text) grepl(text, tryCatch(call, error = conditionMessage))[1]
shifted <- transform(cars, o = 10 * sin(seq_along(speed)))
shifted$total <- shifted$dist + shifted$o
with_offset <- gpu_gp(total ~ speed + offset(o), shifted)
stopifnot(
  isTRUE(all.equal(coef(with_offset), coef(fit), tolerance = 1e-5)),
  abs(predict(with_offset, data.frame(speed = 21, o = 7)) - found$fit[1, "fit"] - 7) < 1e-3,
  near(fitted(with_offset) + residuals(with_offset), shifted$total),
  refuses(predict(with_offset, 21), "variables of the offset"),
  refuses(predict(fit, data.frame(speed = c("21", "22"))), "fitted with type .numeric"),
  refuses(predict(fit, data.frame(speed = factor(c(21, 22)))), "fitted with type .numeric"),
  refuses(predict(fit, data.frame(velocity = 21)), "speed"),
  refuses(predict(fit, cbind(velocity = 21)), "but the fit has speed")
)

wide <- gpu_gp(trees[1:2], trees$Volume, " Matern32", separate_scales = TRUE)
stopifnot(length(coef(wide)) == 4, near(predict(wide, trees[3:1]), predict(wide)))
stopifnot(refuses(predict(wide, data.frame(a = 10, b = 70)), "but the fit has Girth, Height"))
pdf(NULL)
plot(with_offset)
plot(fit)
plot(wide)
