# Norms, and the statistics of a device matrix's columns. As in linear_algebra.R, NULL leaves a
# case to base R, which decides all that is not finite.

setGeneric("norm")
setGeneric("rcond")
setGeneric("cov")
setGeneric("cor")

if_finite <- function(x) if (all(is.finite(if (is(x, "gpu_matrix")) native("row_sums", entries(x)) else x))) x

device_norm <- function(x, type, ...) {
  if (missing(type)) type <- "O"
  or_base(if (length(x) > 0 && !is.null(if_finite(x))) switch(EXPR = toupper(substr(type[1], 1, 1)),
    O = , `1` = max(colSums(abs(x))),
    I = max(rowSums(abs(x))),
    F = , E = native("norm2", entries(x)),
    M = native("max", entries(abs(x))),
    `2` = svd(x, 0, 0)$d[1]
  ), base::norm, x, type)
}

# It is exact, where base R estimates it.
device_rcond <- function(x, norm, ...) {
  if (missing(norm)) norm <- "O"
  or_base(if (length(x) > 0 && nrow(x) == ncol(x) && ...length() == 0 && norm[1] %in% c("O", "1", "I")) {
    inverse <- on_device(native("solve", entries(x), 0))
    1 / (device_norm(x, norm) * device_norm(inverse, norm))
  }, base::rcond, x, norm, ...)
}

for (second in c("ANY", "missing")) {
  setMethod("norm", c("gpu_matrix", second), device_norm)
  setMethod("rcond", c("gpu_matrix", second), device_rcond)
}
# R's own generic for rcond forgets this default.
setMethod("rcond", c("ANY", "missing"), function(x, norm, ...) base::rcond(x, "O", ...))

# `f` of each column and its own value.
by_column <- function(f, x, values) t(f(t(x), unname(values)))

scale.gpu_matrix <- function(x, center = TRUE, scale = TRUE) {
  is_plain <- function(option) isTRUE(option) || isFALSE(option) || (is.numeric(option) && length(option) == ncol(x))
  if (length(x) == 0 || !is_plain(center) || !is_plain(scale) || is.null(if_finite(x))) {
    whole <- base::scale(as.matrix(x), center, scale)
    x <- gpu_matrix(whole)
    center <- attr(whole, "scaled:center")
    scale <- attr(whole, "scaled:scale")
  } else {
    if (isTRUE(center)) center <- colMeans(x)
    if (is.numeric(center)) x <- by_column(`-`, x, center)
    if (isTRUE(scale)) scale <- sqrt(colSums(x * x) / max(1, nrow(x) - 1))
    if (is.numeric(scale)) x <- by_column(`/`, x, scale)
  }
  attr(x, "scaled:center") <- if (is.numeric(center)) center
  attr(x, "scaled:scale") <- if (is.numeric(scale)) scale
  x
}

# The second pass takes out the rounding error of the first mean, so a constant column becomes 0.
deviations <- function(x, standardise) {
  x <- scale(scale(gpu_matrix(x), scale = FALSE), scale = standardise)
  `dimnames<-`(x, unname(dimnames(x)))
}

moments_method <- function(f, standardise) {
  function(x, y = NULL, use = "everything", method = c("pearson", "kendall", "spearman")) {
    is_plain <- !is_vector(x) && length(x) > 0 && nrow(x) > 1 && (is.null(y) || (length(y) > 0 && NROW(y) == nrow(x)))
    or_base(if (is_plain && match.arg(method) == "pearson" && !startsWith(use, "pairwise")) {
      found <- if_finite(crossprod(deviations(x, standardise), if (!is.null(y)) deviations(y, standardise)) / (nrow(x) - 1))
      if (standardise && !is.null(found)) {
        found <- gpu_apply("fmax", gpu_apply("fmin", found, 1), -1)
        if (is.null(y)) diag(found) <- 1
      }
      found
    }, f, x, y, use, match.arg(method))
  }
}

for (types in either) {
  setMethod("cov", types, moments_method(stats::cov, FALSE))
  setMethod("cor", types, moments_method(stats::cor, TRUE))
}
