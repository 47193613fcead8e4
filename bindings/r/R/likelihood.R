# A fit's likelihood, and its estimates.

# The points on the device, or their neighbours.
prepared <- function(fit) {
  if (is.null(fit$neighbours)) return(entries(gpu_matrix(embedded(fit))))
  native("neighbours", embedded(fit), fit$neighbours, fit$scales, FALSE)
}

# One of the calls in src/processes.h.
of_process <- function(name, fit, points, y, ...) {
  native(name, terms_of(fit), points, sigma(fit), fit$weights, y, ...)
}

mean_at <- function(fit, design) {
  if (is.null(fit$design)) stats::weighted.mean(fit$y, fit$weights) else c(design %*% fit$beta)
}

# The mean's coefficients by generalised least squares, and their covariance.
generalised_least_squares <- function(fit, points) {
  if (length(fit$design) == 0) return(list(beta = numeric(), beta_vcov = diag(0)))
  white <- of_process("gp_whitened", fit, points, cbind(fit$y, fit$design))
  factored <- qr(white[, -1, drop = FALSE], tol = 0)
  list(beta = stats::setNames(qr.coef(factored, white[, 1]), colnames(fit$design)), beta_vcov = chol2inv(qr.R(factored)))
}

# A function of the parameters and of `free`, which gives the log likelihood and its gradient by both.
# A Gaussian fit has the best mean for its parameters. For counts, `free` moves beta along `axes`.
likelihood_of <- function(fit, points, axes = NULL) {
  function(p, free = NULL) {
    fit$parameters <- p
    if (is.null(fit$family)) {
      fit$beta <- generalised_least_squares(fit, points)$beta
      found <- of_process("gp_gradient", fit, points, fit$y - mean_at(fit, fit$design))
      return(list(value = found[[1]], slopes = gathered(fit, found[[2]])))
    }
    if (!is.null(free)) fit$beta <- fit$beta + axes %*% free
    found <- native("laplace_gradient", terms_of(fit), points, mean_at(fit, fit$design) + offset_of(fit), fit$counts)
    list(value = found[[1]], slopes = gathered(fit, found[[2]]), by_free = c(crossprod(found[[3]], fit$design) %*% axes))
  }
}

# Changes of beta that move the linear predictor by about 1, each in its own direction.
axes_of <- function(fit) {
  if (is.null(fit$family) || ncol(fit$design) == 0) return(diag(0))
  backsolve(qr.R(qr(fit$design, tol = 0)), diag(sqrt(nrow(fit$design)), ncol(fit$design)))
}

# The fit with a first beta, and the spread that this leaves to the process.
with_first_mean <- function(fit) {
  if (is.null(fit$design)) return(c(fit, spread = stats::sd(fit$y)))
  y <- fit$y
  if (!is.null(fit$family)) {
    count <- fit$counts[, "count"] + 0.5
    y <- fit$family$linkfun(if (ncol(fit$counts) == 2) count else count / (trials_of(fit) + 1)) - offset_of(fit)
  }
  plain <- stats::lm.fit(fit$design, y)
  spread <- sqrt(mean(plain$residuals^2))
  if (is.null(fit$family) && spread <= 1e-12 * stats::sd(y)) stop("the mean alone fits ", fit$response, " exactly")
  c(fit, list(beta = as.double(plain$coefficients), spread = if (is.null(fit$family)) spread else max(spread, 0.5)))
}

# Neighbours are found again while the scales' ratios move by more than this.
steady_ratio <- 1.25
most_searches <- 3

estimated <- function(fit, start, report, ...) {
  fit <- structure(with_first_mean(fit), class = "gpu_gp")
  guess <- first_guess(fit, fit$spread)
  fit$spread <- NULL
  if (!is.null(start)) {
    if (setequal(names(start), names(guess))) start <- start[names(guess)]
    if (length(start) != length(guess) || !isTRUE(all(start > 0))) {
      stop("start must have positive values for ", toString(names(guess)))
    }
  }
  fit$parameters <- if (is.null(start)) guess else stats::setNames(start, names(guess))
  axes <- axes_of(fit)
  for (search in seq_len(most_searches)) {
    if (!is.null(fit$neighbours)) fit$scales <- column_scales(fit)
    points <- prepared(fit)
    likelihood <- likelihood_of(fit, points, axes)
    at <- function(...) {
      found <- likelihood(...)
      report(found$value)
      found
    }
    starts <- if (is.null(start) && search == 1) promising_starts(at, guess, fit) else list(fit$parameters)
    end <- maximise(at, starts, guess, fit, ncol(axes), ...)
    fit$parameters[] <- end$parameters
    if (is.null(fit$neighbours) || diff(range(log(column_scales(fit) / fit$scales))) <= log(steady_ratio)) break
  }
  if (end$convergence != 0) warning("the fit may not have converged: ", end$message, call. = FALSE)
  fit$log_likelihood <- end$log_likelihood

  if (!is.null(fit$family)) {
    fit$beta <- stats::setNames(c(fit$beta + axes %*% end$free), colnames(fit$design))
    eta <- mean_at(fit, fit$design) + offset_of(fit)
    fit <- with_working_values(fit, eta + c(native("laplace_mode", terms_of(fit), points, eta, fit$counts)))
    fit$beta_vcov <- generalised_least_squares(fit, points)$beta_vcov
  } else if (!is.null(fit$design)) {
    fit[c("beta", "beta_vcov")] <- generalised_least_squares(fit, points)
  }
  fit
}

# The covariance of the parameters' estimates, from the observed information of their logarithms.
# A parameter that the likelihood does not bound, such as a sigma of 0, has NA.
parameters_vcov <- function(fit) {
  p <- fit$parameters
  axes <- axes_of(fit)
  likelihood <- likelihood_of(fit, prepared(fit), axes)
  own <- seq_along(p)
  gradient <- function(v) {
    found <- likelihood(exp(v[own]), v[-own])
    c(found$slopes * exp(v[own]), found$by_free)
  }
  information <- -stats::optimHess(c(log(p), numeric(ncol(axes))), function(v) NA, gradient)
  known <- diag(information) > 1e-3
  inverse <- array(NA_real_, dim(information))
  inverse[known, known] <- tryCatch(chol2inv(chol(information[known, known])), error = function(e) NA)
  inverse[own, own] * outer(p, p)
}
