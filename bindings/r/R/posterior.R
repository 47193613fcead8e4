# What a fit says of points, given its data.

centred <- function(fit) fit$y - mean_at(fit, fit$design)

rows_of <- function(x, rows) {
  structure(x[rows, , drop = FALSE], design = attr(x, "design")[rows, , drop = FALSE], offset = attr(x, "offset")[rows])
}

is_complete <- function(x) stats::complete.cases(cbind(x, attr(x, "design"), attr(x, "offset")))

trend_at <- function(fit, x) mean_at(fit, attr(x, "design")) + offset_of(attributes(x))

# F, such that F F^T is the covariance that the error of beta adds to predictions at x.
mean_error <- function(fit, points, x) {
  if (length(fit$beta) == 0) return(matrix(0, nrow(x), 0))
  kriged <- vapply(seq_along(fit$beta), function(j) {
    of_process("gp_posterior", fit, points, fit$design[, j], embedded(fit, x))[, 1]
  }, numeric(nrow(x)))
  (attr(x, "design") - kriged) %*% t(chol(fit$beta_vcov))
}

# The mean of the linear predictor and, if asked, its standard deviation, as two columns.
posterior <- function(fit, x, with_sd) {
  moments <- matrix(NA_real_, nrow(x), 2, dimnames = list(rownames(x), NULL))
  known <- is_complete(x)
  if (!any(known)) return(moments)
  x <- rows_of(x, known)
  points <- prepared(fit)
  found <- of_process("gp_posterior", fit, points, centred(fit), embedded(fit, x))
  moments[known, 1] <- found[, 1] + trend_at(fit, x)
  if (with_sd) moments[known, 2] <- sqrt(found[, 2] + rowSums(mean_error(fit, points, x)^2))
  moments
}

# The weights of new responses, which by default are those of the fit's own points, or else 1.
new_weights <- function(fit, newdata, weights, rows) {
  if (is.null(weights)) weights <- if (!is.null(newdata)) 1 else if (is.null(fit$family)) fit$weights else trials_of(fit)
  if (!length(weights) %in% c(1, rows) || !isTRUE(all(weights >= 0))) stop("weights must have one value from 0 for each new point")
  weights
}

predict.gpu_gp <- function(object, newdata = NULL, se.fit = FALSE, interval = c("none", "confidence", "prediction"),
                           level = 0.95, ..., type = c("link", "response"), weights = NULL) {
  fit <- current(object)
  interval <- match.arg(interval)
  is_transformed <- match.arg(type) == "response" && !is.null(fit$family)
  if (interval == "prediction" && !is.null(fit$family)) stop("for intervals of new counts, use simulate()")
  x <- new_points(fit, newdata)
  moments <- posterior(fit, x, se.fit || interval != "none" || is_transformed)
  noise <- if (interval == "prediction") sigma(fit)^2 / new_weights(fit, newdata, weights, nrow(x)) else 0
  reach <- stats::qnorm((1 + level) / 2) * sqrt(moments[, 2]^2 + noise)
  all <- cbind(fit = moments[, 1], lwr = moments[, 1] - reach, upr = moments[, 1] + reach, se = moments[, 2])
  if (is_transformed && nrow(x) > 0) {
    inverse <- fit$family$linkinv
    all[, "fit"] <- expectation(inverse, moments[, 1], moments[, 2])
    all[, "se"] <- sqrt(expectation(function(eta) (inverse(eta) - all[, "fit"])^2, moments[, 1], moments[, 2]))
    all[, 2:3] <- inverse(all[, 2:3])
  }
  rownames(all) <- rownames(x)
  if (is.null(newdata)) all <- stats::napredict(fit$na.action, all)
  column <- function(name) stats::setNames(all[, name], rownames(all))
  value <- if (interval == "none") column("fit") else all[, 1:3, drop = FALSE]
  if (se.fit) list(fit = value, se.fit = column("se")) else value
}

# Joint draws of the process at x, one a column. With neighbours, the new points follow the fit's
# in the order of conditioning, and have a little noise, so that they may coincide.
process_draws <- function(fit, points, x, count) {
  if (is.null(fit$neighbours)) {
    return(of_process("gp_draws", fit, points, centred(fit), embedded(fit, x), count, sample.int(.Machine$integer.max, 1)))
  }
  order <- sample.int(nrow(x))
  new <- length(fit$y) + seq_along(order)
  y <- c(centred(fit), numeric(nrow(x)))
  all <- native("neighbours", rbind(embedded(fit), embedded(fit, x)[order, , drop = FALSE]), fit$neighbours, fit$scales, TRUE)
  fit$weights[new] <- 1e8 * sigma(fit)^2 / prior_variance(fit)
  white <- matrix(of_process("gp_whitened", fit, all, y), length(y), count)
  white[new, ] <- stats::rnorm(nrow(x) * count)
  of_process("gp_coloured", fit, all, white)[new[order(order)], , drop = FALSE]
}

simulate.gpu_gp <- function(object, nsim = 1, seed = NULL, newdata = NULL, type = c("response", "link"),
                            weights = NULL, ...) {
  fit <- current(object)
  type <- match.arg(type)
  if (!isTRUE(nsim >= 1)) stop("nsim must be at least 1")
  if (!exists(".Random.seed", globalenv())) stats::runif(1)
  state <- get(".Random.seed", globalenv())
  if (!is.null(seed)) {
    on.exit(assign(".Random.seed", state, globalenv()))
    set.seed(seed)
  }
  x <- new_points(fit, newdata)
  draws <- matrix(NA_real_, nrow(x), nsim, dimnames = list(rownames(x), paste0("sim_", seq_len(nsim))))
  known <- is_complete(x)
  if (any(known)) {
    weights <- rep_len(new_weights(fit, newdata, weights, nrow(x)), nrow(x))[known]
    x <- rows_of(x, known)
    points <- prepared(fit)
    error <- mean_error(fit, points, x)
    eta <- process_draws(fit, points, x, nsim) + trend_at(fit, x) + error %*% matrix(stats::rnorm(ncol(error) * nsim), ncol = nsim)
    draws[known, ] <- switch(if (type == "link") type else family(fit)$family,
                             link = eta,
                             gaussian = stats::rnorm(eta, eta, sigma(fit) / sqrt(weights)),
                             poisson = stats::rpois(length(eta), exp(eta)),
                             binomial = stats::rbinom(length(eta), weights, stats::plogis(eta)))
  }
  if (is.null(newdata)) draws <- stats::napredict(fit$na.action, draws)
  structure(as.data.frame(draws), seed = if (is.null(seed)) state else structure(seed, kind = as.list(RNGkind())))
}

leave_one_out <- function(fit) {
  if (!inherits(fit, "gpu_gp")) stop("fit must be a gpu_gp")
  fit <- current(fit)
  found <- of_process("gp_precisions", fit, prepared(fit), centred(fit))
  variance <- 1 / found[, 1]
  working <- fit$y + offset_of(fit)
  mean <- working - found[, 2] * variance
  noise <- sigma(fit)^2 / fit$weights
  sd <- sqrt(pmax(variance - noise, 0))
  lpd <- stats::dnorm(working, mean, sqrt(variance), log = TRUE)
  if (!is.null(fit$family)) {
    # The count's density replaces that of its working value, under the posterior given them all.
    log_ratio <- function(eta) count_log_density(fit, eta) - stats::dnorm(working, eta, sqrt(noise), log = TRUE)
    mode <- working - found[, 2] * noise
    at_mode <- log_ratio(mode)
    lpd <- lpd + at_mode + log(expectation(function(eta) exp(log_ratio(eta) - at_mode), mode, sd * sqrt(noise / variance)))
  }
  as.data.frame(stats::napredict(fit$na.action, `rownames<-`(cbind(fit = mean, se.fit = sd, lpd = lpd), rownames(fit$x))))
}
