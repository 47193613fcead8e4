# Uses the R names of release 1.1.0 (commit 2aad617). With every later release it must
# print what release_1_1.R.txt has, but for rounding: never edit either.
library(stanmathgpu)

waves <- function(rows, cols, start = 0) matrix(sin(start + 0.7 * seq_len(rows * cols)^2), rows)

# For each result, a number that depends on every entry and on its place.
show <- function(name, ...) {
  digests <- vapply(list(...), function(x) sum(as.numeric(x) * (2 + waves(length(x), 1, 1))), 0)
  cat(name, ": ", paste(sprintf("%.12g", digests), collapse = " "), "\n", sep = "")
}

a <- gpu_matrix(waves(5, 3))
b <- gpu_matrix(as.data.frame(waves(5, 2, 1)))
s <- crossprod(a) + diag(3)
u <- chol(s)
show("products", t(a) %*% b, a %*% 1:3, s, crossprod(a, b), tcrossprod(a), as.matrix(t(a)))
show("solves", u, chol2inv(u), solve(s), solve(s, 1:3), backsolve(u, 1:3), forwardsolve(t(u), s), qr.solve(a, b),
     determinant(s)$modulus, det(s))
e <- eigen(s)
d <- svd(a)
show("decompositions", e$values, e$vectors, eigen(s, only.values = TRUE)$values, d$d, d$u, d$v)
diag(s) <- 4:6
show("margins", s, diag(a), rowSums(a), colSums(a), rowMeans(a), colMeans(a))
show("entries", a + 1, 2 - a, a * a, a / 1:5, a^2, abs(a), sqrt(a + 1), exp(a), expm1(a), log(a + 2), log1p(a / 2),
     sin(a), cos(a), tanh(a))
a[2, 3] <- 9
show("through base R", a[2:3, ], a > 0, cbind(a, b), rbind(a, 1), max(a), mean(a), round(a, 1), dim(a), length(a))

file <- tempfile()
fit <- gpu_gp(dist ~ speed, cars, kernel = "matern52", control = list(factr = 10))
saveRDS(list(u, fit), file)
saved <- readRDS(file)
at <- predict(saved[[2]], data.frame(speed = c(10, 21)), se.fit = TRUE, interval = "prediction", level = 0.9)
show("a fit", saved[[1]], logLik(fit), round(coef(fit) / 10, 1), round(at$fit, 1), round(at$se.fit, 1), round(predict(fit)))
wide <- gpu_gp(trees[1:2], trees$Volume, separate_scales = TRUE, start = c(30, 20, 100, 3))
show("separate scales", round(logLik(wide), 2), length(coef(wide)))
pdf(NULL)
plot(fit)

options <- cmdstan_options(stan_threads = TRUE)
show("the rest", options$STAN_MATH_GPU_AUTO, options$stan_threads, file.exists(options$MAKEFILES), nchar(gpu_device()) > 0,
     length(capture.output(print(fit))) > 0)
