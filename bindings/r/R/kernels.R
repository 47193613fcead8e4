# Covariances. A fit's `kernel` names the terms of a sum. Its `parameters` are those of each term,
# which are alpha, the length scales and any free smoothness, and then a Gaussian fit's sigma.

kernels_of <- function(kernel, smoothness) {
  known <- c("exp_quad", "exponential", "matern", "matern32", "matern52")
  written <- tolower(trimws(unlist(strsplit(kernel, "+", fixed = TRUE))))
  terms <- vapply(written, match.arg, "", known, USE.NAMES = FALSE)
  if (is.null(smoothness)) return(terms)
  if (!"matern" %in% terms) stop("only the kernel \"matern\" has a smoothness")
  if (!is.numeric(smoothness) || length(smoothness) != 1 || !isTRUE(is.finite(smoothness) && smoothness > 0)) {
    stop("smoothness must be a positive number, or NULL to estimate it")
  }
  terms
}

earth_radius <- 6371  # km

# The coordinates in which distances are Euclidean. Those on the sphere are chords, with which
# every kernel is positive definite.
embedded <- function(fit, x = fit$x) {
  if (fit$distance != "sphere") return(x)
  if (ncol(x) < 2) stop("on the sphere, the first two inputs must be longitude and latitude")
  if (any(abs(x[, 2]) > 90) || any(abs(x[, 1]) > 360)) {
    labels <- c(colnames(x), "the first input", "the second input")
    stop(labels[1], " must be a longitude and ", labels[2], " a latitude, in degrees")
  }
  east <- x[, 1] / 180
  north <- x[, 2] / 180
  cbind(earth_radius * cbind(cospi(north) * cospi(east), cospi(north) * sinpi(east), sinpi(north)), x[, -(1:2), drop = FALSE])
}

# Which length scale each embedded column has. The place on the sphere has one.
scale_of_columns <- function(fit, separate) {
  columns <- ncol(embedded(fit))
  if (!separate) return(rep(1L, columns))
  if (fit$distance == "sphere") {
    structure(c(1L, 1L, seq_len(columns - 2)), labels = if (columns > 3 && !is.null(colnames(fit$x))) c("sphere", colnames(fit$x)[-(1:2)]))
  } else {
    structure(seq_len(columns), labels = colnames(fit$x))
  }
}

# Each parameter's role, and its term; sigma's is 0.
layout_of <- function(fit) {
  roles <- lapply(fit$kernel, function(name) {
    c("alpha", rep("rho", max(fit$scale_of)), if (name == "matern" && is.null(fit$smoothness)) "smoothness")
  })
  noise <- if (is.null(fit$family)) "sigma"
  list(role = c(unlist(roles), noise), term = c(rep(seq_along(roles), lengths(roles)), rep(0, length(noise))))
}

# For each term, where each of the library's parameters lies among ours. A fixed smoothness follows them all.
places_of <- function(fit) {
  layout <- layout_of(fit)
  columns <- if (max(fit$scale_of) == 1) 1 else fit$scale_of
  stats::setNames(lapply(seq_along(fit$kernel), function(term) {
    own <- function(role) which(layout$term == term & layout$role == role)
    c(own("alpha"), own("rho")[columns], if (fit$kernel[term] == "matern") c(own("smoothness"), length(layout$role) + 1)[1])
  }), fit$kernel)
}

terms_of <- function(fit) lapply(places_of(fit), function(places) as.double(c(fit$parameters, fit$smoothness)[places]))

# The derivatives by our parameters, from those by the library's, which end with any sigma's.
gathered <- function(fit, slopes) {
  count <- length(fit$parameters)
  c(rowsum(slopes, c(unlist(places_of(fit)), if (is.null(fit$family)) count)))[seq_len(count)]
}

prior_variance <- function(fit) sum(fit$parameters[layout_of(fit)$role == "alpha"]^2)

# The length scale of each embedded column, in the term that varies fastest.
column_scales <- function(fit) {
  rho <- matrix(fit$parameters[layout_of(fit)$role == "rho"], ncol = length(fit$kernel))
  rho[fit$scale_of, which.min(colSums(log(rho)))]
}

# Named parameters of the right sizes, for a response of this spread. Later terms of a sum are shorter.
first_guess <- function(fit, spread) {
  rho <- sqrt(c(rowsum(apply(embedded(fit), 2, stats::var), c(fit$scale_of))))
  rho <- stats::setNames(replace(rho, rho == 0, 1), attr(fit$scale_of, "labels"))
  terms <- lapply(seq_along(fit$kernel), function(term) {
    c(alpha = spread / sqrt(length(fit$kernel)), rho = rho / 8^(term - 1),
      smoothness = if (fit$kernel[term] == "matern" && is.null(fit$smoothness)) 1)
  })
  if (length(terms) > 1) names(terms) <- make.unique(fit$kernel, "_")
  c(unlist(terms), sigma = if (is.null(fit$family)) spread / 2)
}
