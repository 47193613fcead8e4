# Gaussian process regression. A fit is a plain list, and holds nothing on the device.

gpu_gp <- function(x, ...) UseMethod("gpu_gp")

points_of <- function(terms, frame, contrasts = NULL) {
  x <- stats::model.matrix(terms, frame, contrasts)
  structure(x[, colnames(x) != "(Intercept)", drop = FALSE], contrasts = attr(x, "contrasts"))
}

gpu_gp.formula <- function(x, data = environment(x), ...) {
  frame <- stats::model.frame(x, data)
  terms <- attr(frame, "terms")
  fit <- gpu_gp(points_of(terms, frame), stats::model.response(frame), ...)
  fit$terms <- stats::delete.response(terms)
  fit$levels <- stats::.getXlevels(terms, frame)
  fit$response <- names(frame)[1]
  fit
}

gpu_gp.default <- function(x, y, kernel = "exp_quad", separate_scales = FALSE, start = NULL, ...) {
  kernel <- match.arg(tolower(trimws(kernel)), c("exp_quad", "exponential", "matern32", "matern52"))
  x <- entries(as.matrix(x))
  y <- as.double(entries(y))
  if (length(y) != nrow(x)) stop("x has ", nrow(x), " points, but y has ", length(y), " values")
  if (!all(is.finite(x), is.finite(y))) stop("x and y must be finite; a formula drops rows with NA")
  if (!isTRUE(stats::sd(y) > 0)) stop("y must vary")

  spread <- apply(x, 2, stats::sd)
  rho <- if (separate_scales) spread else sqrt(sum(spread^2))
  guess <- c(alpha = stats::sd(y), rho = replace(rho, rho == 0, 1), sigma = stats::sd(y) / 2)
  if (is.null(start)) start <- guess
  if (setequal(names(start), names(guess))) start <- start[names(guess)]
  if (length(start) != length(guess) || !isTRUE(all(start > 0))) {
    stop("start must have positive values for ", toString(names(guess)))
  }

  points <- entries(gpu_matrix(x))
  centred <- entries(gpu_matrix(y - mean(y)))
  last <- NULL
  at <- function(logs) {
    if (!identical(logs, last$logs)) {
      last <<- list(logs = logs, found = native("gp_gradient", kernel, exp(logs), points, centred))
    }
    last$found
  }
  # These bounds keep sigma large enough beside alpha for the covariance to be factored.
  end <- stats::optim(log(start), function(logs) -at(logs)[[1]], function(logs) -at(logs)[[2]] * exp(logs),
                      method = "L-BFGS-B", lower = log(pmin(start, guess / 1e4)),
                      upper = log(pmax(start, guess * c(1e2, rep(1e4, length(rho)), 1e2))), ...)
  if (end$convergence != 0) warning("the fit may not have converged: ", end$message)
  structure(list(format = saved_format, kernel = kernel, parameters = stats::setNames(exp(end$par), names(guess)),
                 log_likelihood = -end$value, x = x, y = y, response = "y"), class = "gpu_gp")
}

coef.gpu_gp <- function(object, ...) object$parameters

logLik.gpu_gp <- function(object, ...) {
  structure(object$log_likelihood, df = length(coef(object)) + 1, nobs = length(object$y), class = "logLik")
}

print.gpu_gp <- function(x, digits = 4, ...) {
  cat("Gaussian process with the", x$kernel, "kernel, on", length(x$y), "points\n")
  print(c(mean = mean(x$y), coef(x)), digits = digits)
  cat("Log likelihood:", format(x$log_likelihood, nsmall = 2), "\n")
  invisible(x)
}

new_points <- function(fit, newdata) {
  if (!is.null(fit$terms) && is.list(newdata)) {
    frame <- stats::model.frame(fit$terms, newdata, na.action = stats::na.pass, xlev = fit$levels)
    return(points_of(fit$terms, frame, attr(fit$x, "contrasts")))
  }
  x <- as.matrix(newdata)
  wanted <- colnames(fit$x)
  is_named <- !is.null(wanted) && !anyDuplicated(wanted) && all(wanted %in% colnames(x))
  entries(if (is_named) x[, wanted, drop = FALSE] else x)
}

predict.gpu_gp <- function(object, newdata = object$x, se.fit = FALSE,
                           interval = c("none", "confidence", "prediction"), level = 0.95, ...) {
  require_format(object$format)
  interval <- match.arg(interval)
  x <- new_points(object, newdata)
  known <- stats::complete.cases(x)
  moments <- matrix(NA_real_, nrow(x), 2, dimnames = list(rownames(x), NULL))
  moments[known, ] <- native("gp_posterior", object$kernel, coef(object), object$x, object$y - mean(object$y),
                             x[known, , drop = FALSE])
  fit <- mean(object$y) + moments[, 1]
  if (interval != "none") {
    noise <- if (interval == "prediction") coef(object)[["sigma"]] else 0
    reach <- stats::qnorm((1 + level) / 2) * sqrt(moments[, 2] + noise^2)
    fit <- cbind(fit = fit, lwr = fit - reach, upr = fit + reach)
  }
  if (se.fit) list(fit = fit, se.fit = sqrt(moments[, 2])) else fit
}

plot.gpu_gp <- function(x, xlab = NULL, ylab = x$response, ...) {
  is_curve <- ncol(x$x) == 1
  if (is.null(xlab)) xlab <- if (is_curve) c(colnames(x$x), "x")[1] else "fitted"
  across <- if (is_curve) x$x[, 1] else predict(x)
  graphics::plot(across, x$y, xlab = xlab, ylab = ylab, ...)
  if (is_curve) {
    grid <- seq(min(across), max(across), length.out = 500)
    band <- predict(x, grid, interval = "prediction")
    graphics::polygon(c(grid, rev(grid)), c(band[, "lwr"], rev(band[, "upr"])), border = NA,
                      col = grDevices::adjustcolor("steelblue", 0.25))
    graphics::lines(grid, band[, "fit"], col = "steelblue", lwd = 2)
  } else {
    graphics::abline(0, 1, col = "steelblue")
  }
  invisible(x)
}
