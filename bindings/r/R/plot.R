# A fit's picture: a curve for one input, a map for two, and else the data against their fitted values.

# Points with no offset, where the terms of the mean that are no inputs are at their averages.
typical <- function(fit, x) {
  if (is.null(fit$design)) return(x)
  design <- matrix(colMeans(fit$design), nrow(x), ncol(fit$design), byrow = TRUE)
  input <- match(colnames(fit$design), colnames(fit$x))
  design[, !is.na(input)] <- x[, input[!is.na(input)]]
  if (all(all.vars(fit$mean_terms) %in% colnames(fit$x)) && is.null(attr(fit$design, "contrasts"))) {
    design <- attr(with_mean(`colnames<-`(x, colnames(fit$x)), fit), "design")
  }
  structure(x, design = design)
}

plot.gpu_gp <- function(x, xlab = NULL, ylab = NULL, ...) {
  fit <- current(x)
  link <- family(fit)
  inputs <- ncol(fit$x)
  names <- if (is.null(colnames(fit$x))) c(if (inputs == 1) "x" else "x1", "x2") else colnames(fit$x)
  shown <- paste0(fit$response, if (!is.null(fit$offset)) " less its offset")
  if (is.null(xlab)) xlab <- if (inputs > 2) "fitted" else names[1]
  if (is.null(ylab)) ylab <- if (inputs == 2) names[2] else shown
  along <- function(j, count) seq(min(fit$x[, j]), max(fit$x[, j]), length.out = count)
  own <- typical(fit, fit$x)
  y <- link$linkinv(link$linkfun(observed(fit)$y) - trend_at(fit, new_points(fit, NULL)) + trend_at(fit, own))

  if (inputs == 1) {
    grid <- along(1, 500)
    moments <- posterior(fit, typical(fit, cbind(grid)), TRUE)
    reach <- stats::qnorm(0.975) * sqrt(moments[, 2]^2 + if (is.null(fit$family)) sigma(fit)^2 / mean(fit$weights) else 0)
    graphics::plot(fit$x[, 1], y, xlab = xlab, ylab = ylab, ...)
    graphics::polygon(c(grid, rev(grid)), link$linkinv(c(moments[, 1] - reach, rev(moments[, 1] + reach))), border = NA,
                      col = grDevices::adjustcolor("steelblue", 0.25))
    graphics::lines(grid, link$linkinv(moments[, 1]), col = "steelblue", lwd = 2)
  } else if (inputs == 2) {
    grid <- lapply(1:2, along, 150)
    z <- link$linkinv(posterior(fit, typical(fit, as.matrix(expand.grid(grid))), FALSE)[, 1])
    map <- function(..., main = shown, color.palette = grDevices::hcl.colors) {
      graphics::filled.contour(grid[[1]], grid[[2]], matrix(z, 150), color.palette = color.palette,
                               plot.title = graphics::title(main, xlab = xlab, ylab = ylab), plot.axes = {
        graphics::axis(1)
        graphics::axis(2)
        if (nobs(fit) <= 2000) graphics::points(fit$x, pch = 20, cex = 0.4)
      }, ...)
    }
    map(...)
  } else {
    graphics::plot(link$linkinv(posterior(fit, own, FALSE)[, 1]), y, xlab = xlab, ylab = ylab, ...)
    graphics::abline(0, 1, col = "steelblue")
  }
  invisible(x)
}
