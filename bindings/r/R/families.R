# Responses. A Poisson or binomial fit has `counts`, with the columns count, weight and, for a
# binomial one, trials.

# A family as glm takes it.
family_of <- function(family) {
  links <- c(gaussian = "identity", poisson = "log", binomial = "logit")
  if (is.character(family)) family <- get(match.arg(tolower(trimws(family)), names(links)), asNamespace("stats"))
  if (is.function(family)) family <- family()
  if (!inherits(family, "family") || !isTRUE(links[family$family] == family$link)) {
    stop("family must be gaussian(), poisson() or binomial(), with its default link")
  }
  family
}

with_response <- function(fit, y, weights, family) {
  n <- nrow(fit$x)
  name <- fit$response
  if (is.null(weights)) weights <- rep(1, n)
  if (!is.numeric(weights) || length(weights) != n || !all(is.finite(weights) & weights > 0)) {
    stop("weights must be positive and finite, with one for each point; use subset to leave points out")
  }
  if (family$family == "binomial" && (is.factor(y) || is.character(y))) y <- y != levels(as.factor(y))[1]
  if (is.factor(y) || is.character(y)) stop(name, " is not numeric. For two classes, use family = binomial()")
  y <- numeric_columns(y)
  if (ncol(y) > 1 && !(family$family == "binomial" && ncol(y) == 2)) y <- cbind(c(y))
  if (nrow(y) != n) stop("x has ", n, " points, but ", name, " has ", nrow(y), " values")
  require_usable(stats::setNames(list2DF(list(rowSums(y))), name))
  if (family$family == "gaussian") {
    fit[c("y", "weights")] <- list(c(y) - offset_of(fit), as.double(weights))
    if (!isTRUE(stats::sd(fit$y) > 0)) stop(name, " must vary")
    return(fit)
  }

  counts <- if (family$family == "poisson") {
    cbind(count = y[, 1], weight = weights)
  } else if (ncol(y) == 2) {
    cbind(count = y[, 1], weight = weights, trials = rowSums(y))
  } else if (all(y %in% 0:1)) {
    cbind(count = y[, 1], weight = weights, trials = 1)
  } else {  # as in glm, the weights of proportions are their trials
    cbind(count = y[, 1] * weights, weight = 1, trials = weights)
  }
  whole <- counts[, -2]
  if (any(y < 0) || any(abs(whole - round(whole)) > 1e-6) || (ncol(counts) == 3 && any(whole[, 1] > whole[, 2] + 1e-6))) {
    stop(name, if (family$family == "poisson") " must be whole numbers from 0" else
      " must be two classes, cbind(successes, failures), or proportions whose weights are their trials")
  }
  counts[, -2] <- round(whole)
  fit[c("family", "counts")] <- list(family, counts)
  fit
}

offset_of <- function(fit) if (is.null(fit$offset)) 0 else fit$offset
trials_of <- function(fit) if (ncol(fit$counts) == 3) fit$counts[, "trials"] else 1

# The response and its weights, as a family's functions take them.
observed <- function(fit) {
  if (is.null(fit$family)) return(list(y = fit$y + offset_of(fit), weights = fit$weights))
  list(y = fit$counts[, "count"] / pmax(trials_of(fit), 1), weights = fit$counts[, "weight"] * trials_of(fit))
}

# The fit with the Gaussian observations that give Laplace's approximation about the predictor eta.
# A floor under their weights keeps the noise's variance within 1e8 of the process's.
with_working_values <- function(fit, eta) {
  seen <- observed(fit)
  fit$weights <- pmax(seen$weights * fit$family$mu.eta(eta), 1e-8 / prior_variance(fit))
  fit$y <- unname(eta - offset_of(fit) + seen$weights * (seen$y - fit$family$linkinv(eta)) / fit$weights)
  fit
}

# The expectation of f(Z) for a normal Z, by the trapezoidal rule.
expectation <- function(f, mean, sd) {
  total <- 0
  for (z in seq(-10, 10, 0.1)) total <- total + 0.1 * stats::dnorm(z) * f(mean + sd * z)
  total
}

count_log_density <- function(fit, eta) {
  mu <- fit$family$linkinv(eta)
  count <- fit$counts[, "count"]
  fit$counts[, "weight"] *
    if (ncol(fit$counts) == 2) stats::dpois(count, mu, log = TRUE) else stats::dbinom(count, trials_of(fit), mu, log = TRUE)
}
