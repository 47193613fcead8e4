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

wide <- gpu_gp(trees[1:2], trees$Volume, " Matern32", separate_scales = TRUE)
stopifnot(length(coef(wide)) == 4, near(predict(wide, trees[3:1]), predict(wide)))
pdf(NULL)
plot(fit)
plot(wide)
