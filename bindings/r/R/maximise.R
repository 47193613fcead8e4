# The search for a Gaussian process's parameters: alpha, the length scales and sigma.
# `at(p)` gives the log likelihood and its gradient.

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

# p with alpha and sigma times the one factor that is best, and the log likelihood there.
with_best_amplitude <- function(at, p, n) {
  found <- unless_singular(at(p))
  if (is.null(found)) return(list(p = p, value = -Inf))
  ends <- c(1, length(p))
  squares <- max(n + sum(found[[2]][ends] * p[ends]), 1e-300)
  list(p = replace(p, ends, p[ends] * sqrt(squares / n)),
       value = found[[1]] + (squares - n - n * log(squares / n)) / 2)
}

# The likelihood often has one peak that calls the data noise, and a higher one at a short
# length scale. This halves the scales, together and each alone, down to the points' spacing,
# and gives the parameters at the highest peaks along the way.
promising_starts <- function(at, guess, x, most = 3) {
  scales <- seq_len(length(guess) - 2) + 1
  spacing <- usual_spacing(t(t(x) / guess[scales]))
  factors <- 2^-seq(0, min(max(ceiling(-log2(spacing)), 0), 40))
  peaks <- list()
  for (line in unique(c(list(scales), as.list(scales)))) {
    along <- lapply(factors, function(factor) {
      tries <- lapply(c(0.2, 2), function(noise) {
        p <- replace(guess, line, guess[line] * factor)
        with_best_amplitude(at, replace(p, length(p), noise * p[[length(p)]]), nrow(x))
      })
      tries[[which.max(vapply(tries, `[[`, 0, "value"))]]
    })
    values <- vapply(along, `[[`, 0, "value")
    peaks <- c(peaks, along[values > c(-Inf, utils::head(values, -1)) & values >= c(values[-1], -Inf)])
  }
  lapply(utils::head(peaks[order(-vapply(peaks, `[[`, 0, "value"))], most), `[[`, "p")
}

# optim's result for the logarithms of the parameters, from the best of the starts.
maximise <- function(at, starts, guess, ...) {
  last <- NULL
  remembered <- function(logs) {
    if (!identical(logs, last$logs)) last <<- list(logs = logs, found = at(exp(logs)))
    last$found
  }
  # These bounds keep sigma large enough beside alpha for the covariance to be factored.
  most <- guess * c(1e2, rep(1e4, length(guess) - 2), 1e2)
  climb <- function(start) {
    least <- replace(pmin(start / 4, guess / 1e4), length(start), min(start[[length(start)]], guess[[length(start)]] / 1e4))
    end <- stats::optim(log(start), function(logs) -remembered(logs)[[1]], function(logs) -remembered(logs)[[2]] * exp(logs),
                        method = "L-BFGS-B", lower = log(least), upper = log(pmax(start, most)), ...)
    # Without noise sigma ends on its bound, where rounding stops the line search.
    is_exact <- end$par[[length(start)]] <= log(least[[length(start)]])
    if (is_exact && end$convergence == 52) end$convergence <- 0
    end
  }
  ends <- Filter(length, lapply(starts, function(start) unless_singular(climb(start))))
  if (length(ends) == 0) return(climb(starts[[1]]))  # for its error
  values <- vapply(ends, `[[`, 0, "value")
  converged <- vapply(ends, `[[`, 0, "convergence") == 0
  ends[[order(values - 1e-6 * converged)[1]]]
}
