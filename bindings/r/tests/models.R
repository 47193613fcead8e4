# gpu_gp's models against dense formulas in base R.
library(stanmathgpu)
set.seed(1)
near <- function(x, y, tolerance = 1e-6) isTRUE(all.equal(c(x), c(y), tolerance = tolerance, check.attributes = FALSE))
refuses <- function(call, text) grepl(text, tryCatch({ call; "" }, error = conditionMessage))
apart <- function(a, b) sqrt(Reduce(`+`, lapply(seq_len(ncol(a)), function(j) outer(a[, j], b[, j], "-")^2)))
matern <- function(d, alpha, rho, nu) {
  z <- sqrt(2 * nu) * d / rho
  alpha^2 * ifelse(z == 0, 1, 2^(1 - nu) / gamma(nu) * z^nu * besselK(z, nu))
}
log_normal <- function(r, S) -c(determinant(2 * pi * S)$modulus + sum(r * solve(S, r))) / 2
is_peak <- function(f, p) all(vapply(seq_along(p), function(i) max(f(replace(p, i, 0.97 * p[i])), f(replace(p, i, 1.03 * p[i]))) < f(p), NA))

# A linear mean, the sphere, weights and a free smoothness.
n <- 60
d <- data.frame(lon = runif(n, 170, 190), lat = runif(n, 50, 70), height = rnorm(n), w = runif(n, 0.5, 3), soil = gl(2, 1, n))
place <- function(d) with(d * pi / 180, 6371 * cbind(cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat)))
chords <- function(a, b) apart(place(a[1:2]), place(b[1:2]))
d$rain <- 3 + 2 * d$height + drop(rnorm(n) %*% chol(matern(chords(d, d), 2, 600, 1))) + rnorm(n, sd = 1.5 / sqrt(d$w))
d$lon <- ifelse(d$lon > 180, d$lon - 360, d$lon)
fit <- gpu_gp(rain ~ lon + lat, d, mean = ~ height + soil, distance = " Sphere", kernel = "matern", weights = w)
H <- model.matrix(~ height + soil, d)
noisy <- function(p) matern(chords(d, d), p[1], p[2], p[3]) + diag(p[4]^2 / d$w)
gls <- function(p) solve(crossprod(H, solve(noisy(p), H)), crossprod(H, solve(noisy(p), d$rain)))
profile <- function(p) log_normal(d$rain - H %*% gls(p), noisy(p))
p <- coef(fit)[4:7]
S <- noisy(p)
V <- solve(crossprod(H, solve(S, H)))
r <- drop(d$rain - H %*% gls(p))
stopifnot(
  names(coef(fit)) == c("(Intercept)", "height", "soil2", "alpha", "rho", "smoothness", "sigma"),
  near(logLik(fit), profile(p)), attr(logLik(fit), "df") == 7, is_peak(profile, p), near(coef(fit)[1:3], gls(p)),
  near(vcov(fit)[1:3, 1:3], V),
  near(vcov(fit)[4:7, 4:7] / outer(p, p), solve(-optimHess(log(p), function(v) profile(exp(v)))), 1e-3),
  near(coef(summary(fit))[, "Std. Error"], sqrt(diag(V))), near(confint(fit)["height", 2], gls(p)[2] + qnorm(0.975) * sqrt(V[2, 2]))
)

new <- data.frame(lon = c(179, -179, 175), lat = c(60, 60, 55), height = c(0, 3, 1), soil = c("2", "1", "2"))
k <- matern(chords(d, new), p[1], p[2], p[3])
excess <- model.matrix(~ height + soil, new) - crossprod(k, solve(S, H))
means <- model.matrix(~ height + soil, new) %*% gls(p) + crossprod(k, solve(S, r))
joint <- matern(chords(new, new), p[1], p[2], p[3]) - crossprod(k, solve(S, k)) + excess %*% V %*% t(excess)
others <- sum(S[7, -7] * solve(S[-7, -7], r[-7]))
# With all earlier points as neighbours, Vecchia's approximation is exact.
for (model in list(fit, update(fit, neighbours = n + 3, start = p))) {
  found <- predict(model, new, se.fit = TRUE, interval = "prediction", weights = 4)
  draws <- t(simulate(model, 20000, seed = 1, newdata = new, type = "link"))
  noise <- apply(simulate(model, 20000, seed = 2, newdata = new, weights = 4), 1, var) - diag(joint)
  left_out <- leave_one_out(model)
  stopifnot(
    near(logLik(model), logLik(fit)), near(found$fit[, "fit"], means, 1e-4), near(found$se.fit^2, diag(joint), 1e-3),
    near(found$fit[, "upr"], means + qnorm(0.975) * sqrt(diag(joint) + p[4]^2 / 4), 1e-4),
    abs(colMeans(draws) - means) < 0.03, abs(cov(draws) - joint) < 0.04 * max(joint), abs(noise - p[4]^2 / 4) < 0.04 * max(joint),
    near(left_out$fit[7], d$rain[7] - r[7] + others, 1e-4), near(left_out$lpd[7], log_normal(r, S) - log_normal(r[-7], S[-7, -7]), 1e-3),
    identical(simulate(model, seed = 3), simulate(model, seed = 3)), dim(simulate(model, 2)) == c(n, 2)
  )
}
stopifnot(near(deviance(fit), sum(d$w * (d$rain - fitted(fit))^2)), near(weights(fit), d$w))

# Neighbours in the fitted scales, where one input hardly matters; and a sum.
set.seed(1)
e <- data.frame(a = runif(200), b = runif(200, 0, 1000))
e$y <- sin(25 * e$a) + e$b / 1000 + rnorm(200, sd = 0.1)
exact <- gpu_gp(y ~ ., e, "matern32", separate_scales = TRUE)
few <- update(exact, neighbors = 20)
stopifnot(abs(logLik(few) - logLik(exact)) < 4, any(grepl("Vecchia's approximation, with 20", capture.output(few))))
wavy <- data.frame(t = 1:80, y = 10 * sin(1:80 / 15) + sin(1:80) + rnorm(80, sd = 0.1))
both <- gpu_gp(y ~ t, wavy, "matern52 + Exp_quad")
gaps <- abs(outer(1:80, 1:80, "-"))
of_sum <- function(p) log_normal(wavy$y - mean(wavy$y), matern(gaps, p[1], p[2], 2.5) + p[3]^2 * exp(-gaps^2 / (2 * p[4]^2)) + diag(p[5]^2, 80))
stopifnot(near(logLik(both), of_sum(coef(both))), is_peak(of_sum, coef(both)), names(coef(both))[4] == "exp_quad.rho")

# Laplace's approximation.
g <- data.frame(x = runif(n), z = rnorm(n), people = runif(n, 1, 30), trials = rpois(n, 8))
g$cases <- rpois(n, g$people * exp(sin(7 * g$x) + g$z / 2))
g$won <- rbinom(n, g$trials, plogis(2 * sin(7 * g$x) + g$z))
for (is_poisson in c(TRUE, FALSE)) {
  model <- if (is_poisson) {
    gpu_gp(cases ~ x + offset(log(people)), g, "matern32", mean = ~z, family = poisson)
  } else {
    gpu_gp(cbind(won, trials - won) ~ x, g, "matern32", mean = ~z, family = "Binomial")
  }
  y <- if (is_poisson) g$cases else g$won
  density <- function(eta, i = 1:n) if (is_poisson) dpois(y[i], exp(eta), TRUE) else dbinom(y[i], g$trials[i], plogis(eta), TRUE)
  laplace <- function(p) {
    K <- matern(apart(g["x"], g["x"]), p[3], p[4], 1.5)
    trend <- p[1] + p[2] * g$z + is_poisson * log(g$people)
    f <- numeric(n)
    for (step in 1:40) {
      expected <- if (is_poisson) exp(trend + f) else g$trials * plogis(trend + f)
      W <- if (is_poisson) expected else expected * plogis(-trend - f)
      a <- solve(diag(n) + W * K, W * f + y - expected)
      f <- drop(K %*% a)
    }
    list(value = sum(density(trend + f)) - sum(a * f) / 2 - c(determinant(diag(n) + W * K)$modulus) / 2,
         eta = trend + f, variance = diag(K %*% solve(diag(n) + W * K)), W = W, a = a)
  }
  at <- laplace(coef(model))
  spread <- 1 / (1 / at$variance[5] - at$W[5])
  centre <- at$eta[5] - spread * at$a[5]
  link <- predict(model, g[5, ], se.fit = TRUE)
  expect <- function(f, mean, sd) integrate(function(eta) f(eta) * dnorm(eta, mean, sd), mean - 8 * sd, mean + 8 * sd)$value
  stopifnot(
    near(logLik(model), at$value), is_peak(function(p) laplace(p)$value, coef(model)), near(predict(model), at$eta),
    near(unlist(leave_one_out(model)[5, ]), c(centre, sqrt(spread), log(expect(function(eta) exp(density(eta, 5)), centre, sqrt(spread)))), 1e-5),
    near(fitted(model)[5], expect(family(model)$linkinv, link$fit, link$se.fit), 1e-5),
    abs(coef(model)[["z"]] - if (is_poisson) 0.5 else 1) < 3 * sqrt(vcov(model)["z", "z"]),
    near(rowMeans(simulate(model, 4000, seed = 1)), fitted(model) * if (is_poisson) 1 else g$trials, 0.02),
    near(deviance(model), sum(residuals(model)^2)), refuses(update(model, neighbours = 10), "always exact")
  )
}
g$class <- factor(ifelse(g$won > g$trials / 2, "yes", "no"))
stopifnot(
  near(logLik(update(model, won / trials ~ ., weights = trials)), logLik(model)),
  near(logLik(gpu_gp(class ~ x, g, family = binomial())), logLik(gpu_gp(g$x, g$class == "yes", family = binomial()))),
  refuses(gpu_gp(seq_len(1e6), rep(0:1, 5e5), family = poisson()), "room for [0-9]+ points"),
  refuses(gpu_gp(seq_len(1e6), rep(0:1, 5e5), neighbours = Inf), "Try neighbours = 30"),
  grepl("uses Vecchia's approximation with 30", tryCatch(gpu_gp(seq_len(1e6), rep(0:1, 5e5)), message = conditionMessage)),
  grepl("1 evaluations in", tryCatch(gpu_gp(dist ~ speed, cars, progress = 0), message = conditionMessage))
)

# Data frames as users hold them.
air <- transform(airquality, day = as.Date(paste(1973, Month, Day, sep = "-")), kind = "air", name = month.abb[Month])
ozone <- gpu_gp(Ozone ~ day, air, "matern32", mean = ~Solar.R, subset = Month > 5, na.action = na.exclude)
whole <- na.omit(air[air$Month > 5, ])
stopifnot(
  nobs(ozone) == nrow(whole), length(residuals(ozone)) == sum(air$Month > 5), nrow(leave_one_out(ozone)) == sum(air$Month > 5),
  near(coef(ozone), coef(gpu_gp(Ozone ~ as.numeric(day), whole, "matern32", mean = ~Solar.R))),
  near(predict(ozone, whole), na.omit(fitted(ozone))), is.na(predict(ozone, air[5, ])),
  near(logLik(gpu_gp(whole["day"], whole$Ozone, mean = ~.)), logLik(gpu_gp(Ozone ~ day, whole, mean = ~.))),
  names(coef(update(ozone, . ~ . + Temp, mean = NULL, separate_scales = TRUE))) == c("alpha", "rho.day", "rho.Temp", "sigma"),
  refuses(predict(ozone, transform(whole, day = as.POSIXct(day))), "day must be a Date"),
  refuses(predict(ozone, transform(whole, day = format(day))), "day must be a Date"),
  refuses(predict(ozone, 1300), "with day, Solar.R"),
  refuses(update(ozone, na.action = na.pass), "Ozone has missing values"),
  refuses(update(ozone, subset = Month > 12), "two complete rows"),
  refuses(gpu_gp(air[c("Solar.R", "Wind")], air$Temp), "Solar.R has missing values"),
  refuses(gpu_gp(air[c("Wind", "name")], air$Temp), "name is not numeric"),
  refuses(gpu_gp(name ~ Wind, air), "name is not numeric"),
  refuses(gpu_gp(Temp ~ Wind + kind, air), "kind has one level"),
  refuses(gpu_gp(Temp ~ log(Day - 1), air), "log\\(Day - 1\\) must be finite"),
  refuses(gpu_gp(Temp ~ Wind, air, mean = ~ Day + I(2 * Day)), "I\\(2 \\* Day\\) is a combination"),
  refuses(gpu_gp(Wind ~ Temp, air, family = poisson()), "Wind must be whole"),
  refuses(gpu_gp(Temp ~ Wind, air, family = binomial()), "Temp must be two classes"),
  refuses(gpu_gp(Temp ~ Wind, air, family = Gamma()), "family must be"),
  refuses(gpu_gp(Wind ~ Day + Temp, air, distance = "sphere"), "Temp a latitude"),
  refuses(gpu_gp(Wind ~ Day, air, weights = Day - 1), "weights must be positive")
)

pdf(NULL)
# A point's design is the same, however many others come with it.
for (trend in c(~ poly(speed, 2), ~ scale(speed), ~ factor(speed %/% 10))) {
  curves <- list(gpu_gp(dist ~ speed, cars, mean = trend), gpu_gp(cars["speed"], cars$dist, mean = trend))
  for (each in curves) stopifnot(near(predict(each, 13), fitted(each)[16]), identical(plot(each), each))
}
for (each in list(fit, few, model, ozone)) {
  again <- unserialize(serialize(each, NULL))
  stopifnot(identical(predict(again), predict(each)), identical(plot(each), each), any(grepl("AIC", capture.output(summary(each)))))
}
