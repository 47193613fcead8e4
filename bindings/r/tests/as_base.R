# Each function against base R's, attributes and errors included.
library(stanmathgpu)
set.seed(1)

to_host <- function(x) {
  if (is(x, "gpu_matrix")) return(as.matrix(x))
  if (is.list(x)) x[] <- lapply(x, to_host)
  x
}

named <- function(rows, cols) {
  matrix(rnorm(rows * cols), rows, dimnames = list(i = letters[1:rows], j = LETTERS[1:cols]))
}
a <- named(4, 4)
inputs <- list(
  a = a, s = crossprod(a), tall = named(6, 4), b = named(4, 2), plain = unname(a), column = named(4, 1),
  counts = matrix(c(2L, 1L, 1L, 3L), 2), flags = diag(2) > 0, holes = matrix(c(2L, NA, NA, 3L), 2),
  huge = matrix(.Machine$double.xmax * c(1, 1, 1, 1, 1, -1), 3), lopsided = 1e-9 * matrix(c(2, 1, 1.01, 2), 2),
  ones = matrix(1, 2, 2), none = matrix(0, 0, 3)
)
v <- c(w = 1, x = 2, y = 3, z = 4)
host <- a

calls <- expression(
  a %*% b, plain %*% b, plain %*% plain, a %*% v, v %*% a, column %*% v, host %*% b, a %*% tall,
  crossprod(tall), crossprod(a, b), crossprod(a, v), crossprod(v, a), crossprod(none),
  tcrossprod(b), tcrossprod(a, tall), tcrossprod(v, a), t(tall),
  chol(s), chol(s * upper.tri(s, TRUE)), chol(-s), chol(s, pivot = TRUE), chol2inv(chol(s)), chol2inv(chol(s), 2),
  solve(a), solve(a, b), solve(a, v), solve(plain, v), solve(host, b), solve(ones), solve(tall), solve(a, tol = 1),
  backsolve(a, b), backsolve(host, b), backsolve(a, v, transpose = TRUE), backsolve(a, b, k = 2),
  forwardsolve(a, b), forwardsolve(a, v, upper.tri = TRUE), backsolve(ones - 1, 1:2),
  determinant(a), determinant(-counts, FALSE), determinant(ones), det(a),
  qr.solve(a), qr.solve(a, b), qr.solve(tall, 1:6), qr.solve(ones, 1:2), qr.solve(t(b), 1:2),
  eigen(s, only.values = TRUE), eigen(a)$values, eigen(a, symmetric = TRUE)$values, abs(eigen(s)$vectors), class(eigen(s)),
  lapply(svd(tall), abs), svd(tall, 0, 0), lapply(svd(t(tall), 1, 0), abs), crossprod(svd(tall, nu = 6)$u),
  a + plain, plain - a, host * a, 2 / a, a^2, -a, a * v, a - 1:2, a + b, a > 0, counts %% 2,
  exp(a), log(abs(a), 2), floor(a), sum(a), a[2:3, -1], a["b", ], dim(tall), length(tall), as.numeric(a),
  `colnames<-`(plain, 4:1), `rownames<-`(a, 1:3),
  diag(a), diag(s), diag(s, names = FALSE), diag(tall), diag(none), diag(holes), diag(a, 2), diag(2), diag(v),
  `diag<-`(tall, 1:4), `diag<-`(s, diag(s) + 1), `diag<-`(a, NA), `diag<-`(a, 1:2), `diag<-`(none, 1), s,
  rowSums(tall), colSums(tall), rowMeans(tall), colMeans(plain), colSums(none), colMeans(none), rowSums(none),
  rowSums(holes), colMeans(holes, na.rm = TRUE), rowSums(a, dims = 2), rowSums(host),
  replace(a, a > 0, NA), { a[, 1] <- 0; a }, { a[1:4, 3:4] <- b; a }, { a[[2]] <- 7; a }, a[[2]],
  cbind(1, a), cbind(a, v, f = 2, b), rbind(a, tall), rbind(host, a), cbind(a, tall),
  drop(a %*% v), drop(a), c(a), as.vector(a), as.integer(counts), as.logical(flags), as.array(a), data.frame(a),
  is.na(holes), anyNA(holes), is.finite(holes), is.nan(a), is.infinite(a), !flags, isSymmetric(s), isSymmetric(a),
  mean(a), mean(holes, na.rm = TRUE), median(a), summary(a), sort(a), rep(a, 2), format(a), aperm(tall),
  round(a), round(a, 2), signif(a, 2), all.equal(a, host), `dim<-`(a, c(2, 8)),
  colMeans(huge), colSums(huge), rowMeans(t(huge)), eigen(lopsided), eigen(s + 1e-16 * a)$values,
  na.omit(holes), na.omit(a), na.fail(holes), names(a), unname(a), is.numeric(a), is.matrix(a), as.list(b), as.character(counts),
  c(1, a %*% v), c(first = 1, b), c(u = 1, x = 2, y = column), c(NULL, b), c("z", counts), c(v, b, use.names = FALSE),
  head(tall, 2), tail(tall, 2), diff(tall), unique(ones), duplicated(ones), quantile(a), order(a), rev(a), lengths(b),
  counts %*% flags, solve(counts), chol(flags), counts + NA, holes * 2L, holes %*% counts, is.na(as.matrix(holes + 1)),
  norm(tall), norm(tall, "i"), norm(tall, "F"), norm(a, "M"), norm(tall, "2"), norm(holes), norm(none), norm(huge, "F"), norm(a, "X"),
  rcond(s), rcond(a, "I"), rcond(ones), rcond(tall), rcond(a, triangular = TRUE),
  cov(tall), cov(a, b), cov(a, v), cov(host, b), cov(v, a), cov(holes), cov(holes, use = "complete.obs"), cov(a, tall), cov(tall + 1e9),
  cor(tall), cor(plain, b), cor(tall, method = "spearman"), suppressWarnings(cor(cbind(tall, 0.1))), cor(t(column)),
  scale(tall)[, ], scale(tall, FALSE)[, ], scale(a, 1:4, FALSE)[, ], scale(a, scale = v)[, ], scale(holes)[, ], scale(a, 1:2),
  attr(scale(tall), "scaled:center"), attr(scale(tall), "scaled:scale"), attr(scale(holes, FALSE), "scaled:center"),
  ceiling(a), trunc(a), sign(a), atan(a), asinh(a), log10(s^2), gamma(a), lgamma(a), digamma(a), trigamma(a), cumsum(a),
  suppressWarnings(gamma(counts - 1)), suppressWarnings(digamma(counts - 2)), floor(holes), exp(none),
  solve(holes), chol(holes), determinant(holes), backsolve(holes, 1:2), eigen(holes), svd(holes), qr.solve(holes)
)

on_device <- lapply(inputs, gpu_matrix)
for (call in calls) {
  outcome <- function(values) tryCatch(to_host(eval(call, values)), error = conditionMessage)
  verdict <- all.equal(outcome(inputs), outcome(on_device), tolerance = 1e-10)
  if (!isTRUE(verdict)) stop(deparse(call), ": ", toString(verdict))
}

# Shared entries are copied before a write, wherever they lie.
for (x in list(gpu_matrix(a), unserialize(serialize(gpu_matrix(a), NULL)))) {
  e <- x@entries
  invisible(e + 0)
  y <- e
  y[1] <- 9
  stopifnot(y[1] == 9, identical(as.matrix(unserialize(serialize(x, NULL))), a), identical(as.matrix(x + 0), a))
}

other <- setClass("other", representation(value = "numeric"))(value = 1)
stopifnot(identical(c(1, k = other, x = 2), list(1, k = other, x = 2)), identical(c(NULL, other), list(other)))
stopifnot(is(solve(on_device$a) %*% host + 1, "gpu_matrix"))
stopifnot(vapply(with(on_device, list(cov(tall), cor(tall), scale(tall), lgamma(a))), is, NA, "gpu_matrix"))

refuses <- function(call, text) grepl(text, tryCatch(call, error = conditionMessage))
stopifnot(
  all.equal(as.matrix(gpu_apply("inv_logit", on_device$a)), plogis(a)),
  all.equal(as.matrix(gpu_apply(" phi", a)), pnorm(a)),
  all.equal(as.matrix(gpu_apply("inc_beta", 2, 1:4, plogis(a))), pbeta(plogis(a), 2, 1:4)),
  gpu_functions()[["atan2"]] == 2,
  refuses(gpu_apply("erg", a), "no function erg"),
  refuses(gpu_apply("atan2", a), "takes 2 arguments"),
  refuses(gpu_apply("atan2", a, 1:3), "non-conformable")
)
