# Gaussian process regression. A fit is a plain list, and holds nothing on the device.

gpu_gp <- function(x, ...) UseMethod("gpu_gp")

points_of <- function(terms, frame, contrasts = NULL) {
  x <- stats::model.matrix(terms, frame, contrasts)
  structure(x[, colnames(x) != "(Intercept)", drop = FALSE], contrasts = attr(x, "contrasts"))
}

gpu_gp.formula <- function(x, data = environment(x), ...) {
  frame <- stats::model.frame(x, data)
  terms <- attr(frame, "terms")
  offset <- stats::model.offset(frame)
  y <- entries(stats::model.response(frame))
  fit <- gpu_gp(points_of(terms, frame), if (is.null(offset)) y else y - offset, ...)
  if (!is.null(offset)) fit[c("offset", "format")] <- list(as.double(offset), 2L)
  fit$na.action <- attr(frame, "na.action")
  fit$terms <- stats::delete.response(terms)
  fit$levels <- stats::.getXlevels(terms, frame)
  fit$response <- names(frame)[1]
  fit
}

gpu_gp.default <- function(x, y, kernel = "exp_quad", separate_scales = FALSE, start = NULL, ...) {
  kernel <- match.arg(tolower(trimws(kernel)), c("exp_quad", "exponential", "matern32", "matern52"))
  x <- entries(as.matrix(x))
  if (ncol(x) == 0) stop("there must be at least one input")
  y <- as.double(entries(y))
  if (length(y) != nrow(x)) stop("x has ", nrow(x), " points, but y has ", length(y), " values")
  if (!all(is.finite(x), is.finite(y))) stop("x and y must be finite; a formula drops rows with NA")
  if (!isTRUE(stats::sd(y) > 0)) stop("y must vary")

  spread <- apply(x, 2, stats::sd)
  rho <- if (separate_scales) spread else sqrt(sum(spread^2))
  guess <- c(alpha = stats::sd(y), rho = replace(rho, rho == 0, 1), sigma = stats::sd(y) / 2)
  if (!is.null(start)) {
    if (setequal(names(start), names(guess))) start <- start[names(guess)]
    if (length(start) != length(guess) || !isTRUE(all(start > 0))) {
      stop("start must have positive values for ", toString(names(guess)))
    }
  }

  points <- entries(gpu_matrix(x))
  centred <- entries(gpu_matrix(y - mean(y)))
  at <- function(p) native("gp_gradient", kernel, as.double(p), points, centred)
  starts <- if (is.null(start)) c(list(guess), promising_starts(at, guess, x)) else list(start)
  end <- maximise(at, starts, guess, ...)
  if (end$convergence != 0) warning("the fit may not have converged: ", end$message)
  structure(list(format = 1L, kernel = kernel, parameters = stats::setNames(exp(end$par), names(guess)),
                 log_likelihood = -end$value, x = x, y = y, response = "y"), class = "gpu_gp")
}

coef.gpu_gp <- function(object, ...) object$parameters

sigma.gpu_gp <- function(object, ...) coef(object)[["sigma"]]
nobs.gpu_gp <- function(object, ...) length(object$y)
fitted.gpu_gp <- function(object, ...) predict(object)
deviance.gpu_gp <- function(object, ...) sum(residuals(object)^2, na.rm = TRUE)

residuals.gpu_gp <- function(object, ...) {
  stats::naresid(object$na.action, object$y - posterior(object, object$x)[, 1])
}

logLik.gpu_gp <- function(object, ...) {
  structure(object$log_likelihood, df = length(coef(object)) + 1, nobs = length(object$y), class = "logLik")
}

print.gpu_gp <- function(x, digits = 4, ...) {
  cat("Gaussian process with the", x$kernel, "kernel, on", length(x$y), "points\n")
  print(c(mean = mean(x$y), coef(x)), digits = digits)
  cat("Log likelihood:", format(x$log_likelihood, nsmall = 2), "\n")
  invisible(x)
}

# The points of new data, with their offset as an attribute.
new_points <- function(fit, newdata) {
  wanted <- colnames(fit$x)
  has_variables <- !is.null(fit$terms) && all(all.vars(fit$terms) %in% colnames(newdata))
  if (!is.null(fit$terms) && (is.list(newdata) || has_variables)) {
    if (!is.list(newdata)) newdata <- as.data.frame(newdata)
    frame <- stats::model.frame(fit$terms, newdata, na.action = stats::na.pass, xlev = fit$levels)
    stats::.checkMFClasses(attr(fit$terms, "dataClasses"), frame)
    return(structure(points_of(fit$terms, frame, attr(fit$x, "contrasts")),
                     offset = if (!is.null(fit$offset)) stats::model.offset(frame)))
  }
  if (!is.null(fit$offset)) stop("newdata must be a data frame, with the variables of the offset")
  x <- as.matrix(newdata)
  if (!is.null(wanted) && !is.null(colnames(x)) && !identical(colnames(x), wanted)) {
    if (anyDuplicated(wanted) || !all(wanted %in% colnames(x))) {
      stop("newdata has the columns ", toString(colnames(x)), ", but the fit has ", toString(wanted))
    }
    x <- as.matrix(newdata[, wanted, drop = FALSE])
  }
  entries(x)
}

# The mean and the variance of the function, as two columns. The offset is not in them.
posterior <- function(fit, x) {
  require_format(fit$format)
  known <- stats::complete.cases(x)
  moments <- matrix(NA_real_, nrow(x), 2, dimnames = list(rownames(x), NULL))
  moments[known, ] <- native("gp_posterior", fit$kernel, coef(fit), fit$x, fit$y - mean(fit$y), x[known, , drop = FALSE])
  moments[, 1] <- moments[, 1] + mean(fit$y)
  moments
}

predict.gpu_gp <- function(object, newdata = NULL, se.fit = FALSE,
                           interval = c("none", "confidence", "prediction"), level = 0.95, ...) {
  interval <- match.arg(interval)
  x <- if (is.null(newdata)) structure(object$x, offset = object$offset) else new_points(object, newdata)
  moments <- posterior(object, x)
  if (!is.null(attr(x, "offset"))) moments[, 1] <- moments[, 1] + attr(x, "offset")
  if (is.null(newdata)) moments <- stats::napredict(object$na.action, moments)
  fit <- moments[, 1]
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
  if (missing(ylab) && !is.null(x$offset)) ylab <- paste(ylab, "less its offset")
  x[c("offset", "na.action")] <- NULL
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
