# Base R's linear algebra for device matrices. Each method gives NULL to or_base() for
# the options that the device lacks.

for (name in c("crossprod", "tcrossprod", "chol2inv", "solve", "backsolve", "forwardsolve", "qr.solve", "eigen", "svd")) {
  setGeneric(name)
}

is_vector <- function(x) length(dim(x)) < 2

# One of the dimnames, as a list that keeps its name.
side <- function(x, i) if (is.null(dimnames(x))) list(NULL) else dimnames(x)[i]

# A vector is a column, or a row if only that has `rows` rows.
with_rows <- function(x, rows) {
  if (!is_vector(x)) x else if (length(x) != rows && rows == 1) t(unname(x)) else as.matrix(unname(x))
}

product <- function(x, y) {
  if (is_vector(x)) x <- t(with_rows(x, nrow(y)))
  y <- with_rows(y, ncol(x))
  if (ncol(x) != nrow(y)) stop("non-conformable arguments")
  on_device(native("multiply", entries(x), entries(y)), c(side(x, 1), side(y, 2)))
}

flip <- function(x) if (is_vector(x)) x else t(x)

for (types in either) {
  setMethod("%*%", types, function(x, y) product(x, y))
  setMethod("crossprod", types, function(x, y) {
    if (!is.null(y)) return(product(flip(x), y))
    on_device(native("crossprod", entries(x)), c(side(x, 2), side(x, 2)))
  })
  setMethod("tcrossprod", types, function(x, y) {
    if (is.null(y)) crossprod(t(x)) else product(x, flip(y))
  })
}

chol.gpu_matrix <- function(x, pivot = FALSE, ...) {
  or_base(if (!pivot && length(x) > 0) on_device(native("chol", entries(x)), x@names), chol, x, pivot = pivot, ...)
}

setMethod("chol2inv", "gpu_matrix", function(x, size = NCOL(x)) {
  or_base(if (size == ncol(x)) on_device(native("chol2inv", entries(x))), base::chol2inv, x, size)
})

# The solution for a vector is a vector on the host.
solution <- function(x, b, unknowns = NULL, right_sides = NULL) {
  if (!is_vector(b)) return(on_device(x, list(unknowns, right_sides)))
  stats::setNames(as.double(native("download", x)), unknowns)
}

solve.gpu_matrix <- function(a, b, tol = .Machine$double.eps, ...) {
  if (missing(b)) {
    return(or_base(solution(native("solve", entries(a), tol), a, colnames(a), rownames(a)), solve, a, tol = tol))
  }
  or_base(solution(native("solve", entries(a), tol, entries(b)), b, colnames(a), colnames(b)), solve, a, b, tol = tol)
}

setMethod("solve", c("ANY", "gpu_matrix"), function(a, b, ...) solve.gpu_matrix(a, b, ...))

substitution <- function(r, x, k, upper.tri, transpose) {
  or_base(if (k == NCOL(r)) {
    triangle <- entries(if (transpose) t(r) else r)
    solution(native("triangular_solve", triangle, entries(x), upper.tri != transpose), x)
  }, base::backsolve, r, x, k, upper.tri, transpose)
}

for (types in either) {
  setMethod("backsolve", types, function(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE) {
    substitution(r, x, k, upper.tri, transpose)
  })
  setMethod("forwardsolve", types, function(l, x, k = ncol(l), upper.tri = FALSE, transpose = FALSE) {
    substitution(l, x, k, upper.tri, transpose)
  })
  setMethod("qr.solve", types, function(a, b, tol = 1e-7) {
    if (missing(b)) {
      if (nrow(a) != ncol(a)) stop("only square matrices can be inverted")
      b <- diag(nrow(a))
    }
    or_base(if (!is.qr(a) && all(is.finite(range(b)))) {
      solution(native("qr_solve", entries(a), tol, entries(b)), b, colnames(a), colnames(b))
    }, base::qr.solve, a, b, tol)
  })
}

determinant.gpu_matrix <- function(x, logarithm = TRUE, ...) {
  or_base({
    both <- native("determinant", entries(x))
    modulus <- structure(if (logarithm) both[1] else exp(both[1]), logarithm = logarithm)
    structure(list(modulus = modulus, sign = if (both[2] < 0) -1L else 1L), class = "det")
  }, determinant, x, logarithm)
}

is_symmetric <- function(x) {
  nrow(x) == ncol(x) && (native("equals_transpose", entries(x)) || isSymmetric(unname(as.matrix(x))))
}

setMethod("eigen", "gpu_matrix", function(x, symmetric, only.values = FALSE) {
  given <- if (!missing(symmetric)) symmetric
  or_base(if (length(x) > 0 && (if (is.null(given)) is_symmetric(x) else given)) {
    found <- native("eigen", entries(x), only.values)
    if (only.values) {
      list(values = as.double(found[[1]]), vectors = NULL)
    } else {
      structure(list(values = as.double(found[[1]]), vectors = on_device(found[[2]])), class = "eigen")
    }
  }, function(x) if (is.null(given)) base::eigen(x, only.values = only.values) else base::eigen(x, given, only.values), x)
})

setMethod("svd", "gpu_matrix", function(x, nu, nv) {
  nu <- if (missing(nu)) min(dim(x)) else min(nu, nrow(x))
  nv <- if (missing(nv)) min(dim(x)) else min(nv, ncol(x))
  or_base(if (length(x) > 0) {
    found <- native("svd", entries(x), nu, nv)
    result <- list(d = as.double(found[[1]]))
    if (nu > 0) result$u <- on_device(found[[2]])
    if (nv > 0) result$v <- on_device(found[[3]])
    result
  }, base::svd, x, nu, nv)
})
