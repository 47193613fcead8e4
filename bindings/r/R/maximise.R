# The search for a Gaussian process's parameters. `at` is what likelihood_of gives.

# NULL for a covariance that cannot be factored.
unless_singular <- function(attempt) tryCatch(attempt, `std::domain_error` = function(e) NULL)

# The usual distance from a point to the nearest other one, from a sample of 100.
usual_spacing <- function(x) {
  columns <- t(x)
  nearest <- vapply(unique(round(seq(1, nrow(x), length.out = 100))), function(i) {
    squares <- colSums((columns - x[i, ])^2)
    min(squares[squares > 0], Inf)
  }, 0)
  sqrt(stats::median(nearest))
}

# p, and the log likelihood there. In a Gaussian fit, the alphas and sigma are first multiplied by
# the one factor that is best.
tried <- function(at, p, role, n) {
  found <- unless_singular(at(p))
  if (is.null(found)) return(list(p = p, value = -Inf))
  if (!"sigma" %in% role) return(list(p = p, value = found$value))
  sizes <- role %in% c("alpha", "sigma")
  squares <- max(n + sum(found$slopes[sizes] * p[sizes]), 1e-300)
  list(p = replace(p, sizes, p[sizes] * sqrt(squares / n)),
       value = found$value + (squares - n - n * log(squares / n)) / 2)
}

# The likelihood often has one peak that calls the data noise, and a higher one at a short
# length scale. This halves the scales, together and each alone, down to the points' spacing,
# and gives the guess and the three highest peaks along the way; with neighbours, only the highest.
promising_starts <- function(at, guess, fit) {
  role <- layout_of(fit)$role
  scales <- which(role == "rho")
  spacing <- usual_spacing(t(t(embedded(fit)) / guess[scales][fit$scale_of]))
  factors <- 2^-seq(0, min(max(ceiling(-log2(spacing)), 0), 40))
  peaks <- list()
  for (line in unique(c(list(scales), as.list(scales)))) {
    along <- lapply(factors, function(factor) {
      tries <- lapply(if ("sigma" %in% role) c(0.2, 2) else 1, function(noise) {
        p <- replace(guess, line, guess[line] * factor)
        tried(at, ifelse(role == "sigma", noise * p, p), role, nrow(fit$x))
      })
      tries[[which.max(vapply(tries, `[[`, 0, "value"))]]
    })
    values <- vapply(along, `[[`, 0, "value")
    peaks <- c(peaks, along[values > c(-Inf, utils::head(values, -1)) & values >= c(values[-1], -Inf)])
  }
  best <- lapply(peaks[order(-vapply(peaks, `[[`, 0, "value"))], `[[`, "p")
  if (is.null(fit$neighbours)) c(list(guess), utils::head(best, 3)) else c(best, list(guess))[1]
}

# The end of the best climb. optim moves the parameters' logarithms, and `free_count` values from 0.
maximise <- function(at, starts, guess, fit, free_count, ...) {
  role <- layout_of(fit)$role
  own <- seq_along(role)
  last <- NULL
  remembered <- function(v) {
    if (!identical(v, last$v)) last <<- list(v = v, found = at(exp(v[own]), v[-own]))
    last$found
  }
  # optim's first step is the gradient itself, which for many points would end on the bounds.
  unit <- if (nrow(fit$x) > 1000 || !is.null(fit$family)) -nrow(fit$x) else -1
  # The bounds keep sigma large enough beside alpha for the covariance to be factored.
  most <- guess * c(alpha = 1e2, rho = 1e4, smoothness = 50, sigma = 1e2)[role]
  climb <- function(start) {
    least <- pmin(ifelse(role == "sigma", start, start / 4), guess / ifelse(role == "smoothness", 50, 1e4))
    end <- stats::optim(c(log(start), numeric(free_count)), function(v) remembered(v)$value / unit,
                        function(v) c(remembered(v)$slopes * exp(v[own]), remembered(v)$by_free) / unit,
                        method = "L-BFGS-B", lower = c(log(least), rep(-Inf, free_count)),
                        upper = c(log(pmax(start, most)), rep(Inf, free_count)), ...)
    # Without noise sigma ends on its bound, where rounding stops the line search.
    is_exact <- any(role == "sigma" & end$par[own] <= log(least))
    if (is_exact && end$convergence == 52) end$convergence <- 0
    c(end, list(parameters = exp(end$par[own]), free = end$par[-own], log_likelihood = end$value * unit))
  }
  ends <- Filter(length, lapply(starts, function(start) unless_singular(climb(start))))
  if (length(ends) == 0) return(climb(starts[[1]]))  # for its error
  values <- vapply(ends, `[[`, 0, "log_likelihood")
  converged <- vapply(ends, `[[`, 0, "convergence") == 0
  ends[[which.max(values + 1e-6 * converged)]]
}
