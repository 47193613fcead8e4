# What users of lm and glm ask of a fit.

coef.gpu_gp <- function(object, ...) c(object[["beta"]], object$parameters)
family.gpu_gp <- function(object, ...) if (is.null(object$family)) stats::gaussian() else object$family
nobs.gpu_gp <- function(object, ...) nrow(object$x)
sigma.gpu_gp <- function(object, ...) if (is.null(object$family)) object$parameters[[length(object$parameters)]] else 1
weights.gpu_gp <- function(object, ...) stats::napredict(object$na.action, observed(current(object))$weights)
fitted.gpu_gp <- function(object, ...) predict(object, type = "response")
deviance.gpu_gp <- function(object, ...) sum(residuals(object, "deviance")^2, na.rm = TRUE)

formula.gpu_gp <- function(x, ...) {
  if (is.null(x$formula)) stop("this fit holds no formula")
  x$formula
}

residuals.gpu_gp <- function(object, type = NULL, ...) {
  type <- match.arg(c(type, if (is.null(object$family)) "response" else "deviance")[1], c("response", "pearson", "deviance"))
  fit <- current(object)
  seen <- observed(fit)
  mu <- fitted(replace(fit, "na.action", list(NULL)))
  stats::naresid(fit$na.action, switch(type,
    response = seen$y - mu,
    pearson = (seen$y - mu) * sqrt(seen$weights / family(fit)$variance(mu)),
    deviance = sign(seen$y - mu) * sqrt(pmax(family(fit)$dev.resids(seen$y, mu, seen$weights), 0))
  ))
}

logLik.gpu_gp <- function(object, ...) {
  structure(object$log_likelihood, df = length(coef(object)) + as.double(is.null(object$design)), nobs = nobs(object), class = "logLik")
}

vcov.gpu_gp <- function(object, ...) {
  labels <- names(coef(object))
  of_mean <- seq_along(labels) <= length(object[["beta"]])
  all <- matrix(0, length(labels), length(labels), dimnames = list(labels, labels))
  if (any(of_mean)) all[of_mean, of_mean] <- object$beta_vcov
  all[!of_mean, !of_mean] <- parameters_vcov(current(object))
  all
}

update.gpu_gp <- function(object, formula., ..., evaluate = TRUE) {
  call <- object$call
  if (is.null(call)) stop("a fit in format ", object$format, " does not hold its call")
  if (!missing(formula.)) call$x <- stats::update(formula(object), formula.)
  changes <- match.call(expand.dots = FALSE)$...
  for (name in names(changes)) {
    if (!is.null(changes[[name]]) || name %in% names(call)) call[[name]] <- changes[[name]]
  }
  if (evaluate) eval(call, parent.frame()) else call
}

describe <- function(fit) {
  cat("Gaussian process with the", paste(fit$kernel, collapse = " + "), "kernel, on", nobs(fit), "points\n")
  if (!is.null(fit$smoothness)) cat("Smoothness:", fit$smoothness, "\n")
  if (identical(fit$distance, "sphere")) cat("Distances: chords of the sphere, in km\n")
  if (!is.null(fit$neighbours)) cat("Vecchia's approximation, with", fit$neighbours, "neighbours\n")
  if (!is.null(fit$family)) cat("Family: ", fit$family$family, ", by Laplace's approximation\n", sep = "")
}

print.gpu_gp <- function(x, digits = 4, ...) {
  describe(x)
  print(c(mean = if (is.null(x$design)) mean_at(current(x)), coef(x)), digits = digits)
  cat("Log likelihood:", format(x$log_likelihood, nsmall = 2), "\n")
  invisible(x)
}

summary.gpu_gp <- function(object, ...) {
  table <- cbind(Estimate = coef(object), `Std. Error` = sqrt(diag(vcov(object))))
  of_mean <- seq_len(nrow(table)) <= length(object[["beta"]])
  z <- table[of_mean, 1] / table[of_mean, 2]
  structure(list(fit = object, parameters = table[!of_mean, , drop = FALSE],
                 coefficients = cbind(table[of_mean, , drop = FALSE], `z value` = z, `Pr(>|z|)` = 2 * stats::pnorm(-abs(z)))),
            class = "summary.gpu_gp")
}

print.summary.gpu_gp <- function(x, digits = 4, ...) {
  fit <- x$fit
  if (!is.null(fit$call)) cat("Call:\n", paste(deparse(fit$call), collapse = "\n"), "\n\n", sep = "")
  describe(fit)
  if (length(fit$na.action) > 0) cat("(", stats::naprint(fit$na.action), ")\n", sep = "")
  if (is.null(fit$design)) cat("\nMean:", format(mean_at(current(fit)), digits = digits), "\n")
  if (nrow(x$coefficients) > 0) {
    cat("\nMean:\n")
    stats::printCoefmat(x$coefficients, digits = digits, ...)
  }
  cat("\nCovariance:\n")
  print(x$parameters, digits = digits)
  cat("\nLog likelihood: ", format(fit$log_likelihood, nsmall = 2), ", AIC: ", format(stats::AIC(fit), nsmall = 2), "\n", sep = "")
  invisible(x)
}
