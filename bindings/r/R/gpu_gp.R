# Fits a Gaussian process. A fit is a plain list, and holds nothing on the device:
#
#   x, y, weights    y = mean + process(x) + noise of variance sigma^2 / weights. y has no offset.
#                    For counts they are the working values at the mode, and sigma is 1.
#   design, beta     the linear mean, with beta_vcov. Without them the mean is that of y.
#   family, counts   for a Poisson or binomial fit
#   kernel, smoothness, distance, scale_of, parameters     see kernels.R
#   neighbours, scales    for Vecchia's approximation, and the units of their search
#   terms, input_terms, mean_terms, levels, kinds          see frames.R

gpu_gp <- function(x, ...) UseMethod("gpu_gp")

gpu_gp.formula <- function(x, data = environment(x), ..., mean = NULL, family = stats::gaussian(),
                           subset, weights, na.action) {
  if (length(x) != 3) stop("the formula needs a response, as in y ~ x")
  family <- family_of(family)
  mean <- mean_for(mean, family)
  inputs <- stats::terms(x, data = data)
  linear <- if (!is.null(mean)) stats::terms(stats::update(stats::formula(inputs), mean))
  both <- stats::formula(inputs)
  if (!is.null(mean)) both[[3]] <- call("+", both[[3]], linear[[3]])

  call <- match.call()
  framing <- call[c(1, match(c("subset", "weights"), names(call), 0))]
  framing[c("formula", "data", "drop.unused.levels")] <- list(both, quote(data), TRUE)
  if (!missing(na.action)) framing["na.action"] <- list(na.action)
  framing[[1]] <- quote(stats::model.frame)
  frame <- eval(framing)
  require_usable(frame)

  parts <- list(terms = stats::delete.response(attr(frame, "terms")), input_terms = stats::delete.response(inputs),
                mean_terms = if (!is.null(mean)) part_of(attr(frame, "terms"), linear),
                levels = stats::.getXlevels(attr(frame, "terms"), frame), kinds = kinds_of(frame[-1]))
  y <- structure(stats::model.response(frame), label = names(frame)[1])
  fit <- gpu_gp.default(points_in(frame, parts), y, ..., family = family, weights = stats::model.weights(frame))
  fit[names(parts)] <- parts
  call[[1]] <- quote(gpu_gp)
  fit[c("call", "formula", "na.action")] <- list(call, stats::formula(inputs), attr(frame, "na.action"))
  fit
}

gpu_gp.default <- function(x, y, kernel = "exp_quad", separate_scales = FALSE, start = NULL, ...,
                           mean = NULL, family = stats::gaussian(), weights = NULL,
                           distance = c("euclidean", "sphere"), smoothness = NULL,
                           neighbours = neighbors, neighbors = NULL, progress = 5) {
  family <- family_of(family)
  if (missing(kernel) && !is.null(smoothness)) kernel <- "matern"
  fit <- list(format = newest_format, kernel = kernels_of(kernel, smoothness), smoothness = smoothness,
              distance = match.arg(tolower(trimws(distance)), c("euclidean", "sphere"), several.ok = TRUE)[1],
              response = c(attr(y, "label"), "y")[1], call = match.call())
  fit$call[[1]] <- quote(gpu_gp)
  if (!inherits(x, "gpu_gp_points")) {
    fit$kinds <- kinds_of(x)
    x <- numeric_columns(x)
    require_usable(as.data.frame(x))
    mean <- mean_for(mean, family)
    if (!is.null(mean)) {
      frame <- stats::model.frame(mean, as.data.frame(x))
      fit$mean_terms <- attr(frame, "terms")
      fit$levels <- stats::.getXlevels(fit$mean_terms, frame)
    }
    x <- with_mean(x, fit)
  }
  fit[c("design", "offset")] <- list(attr(x, "design"), attr(x, "offset"))
  fit$x <- structure(unclass(x), design = NULL, offset = NULL)
  if (ncol(x) == 0) stop("there must be at least one input")
  require_independent(fit$design)
  fit <- with_response(fit, y, weights, family)
  fit$scale_of <- scale_of_columns(fit, separate_scales)
  fit$neighbours <- neighbours_for(fit, neighbours)
  estimated(fit, start, reporter(fit, progress), ...)
}

mean_for <- function(mean, family) {
  if (is.null(mean)) return(if (family$family != "gaussian") ~1)
  if (!inherits(mean, "formula") || length(mean) != 2) stop("mean must be a formula with no response, as in ~ height")
  mean
}

require_independent <- function(design) {
  if (is.null(design)) return()
  factored <- qr(design)
  if (factored$rank < ncol(design)) {
    stop("in the mean, ", toString(colnames(design)[factored$pivot[(factored$rank + 1):ncol(design)]]),
         " is a combination of the other terms")
  }
}

# The number of neighbours, or NULL for an exact fit.
neighbours_for <- function(fit, given) {
  if (!is.null(given) && !(is.numeric(given) && length(given) == 1 && isTRUE(given >= 1 && given == round(given)))) {
    stop("neighbours must be a whole number from 1, or Inf for an exact fit")
  }
  is_gaussian <- is.null(fit$family)
  if (isTRUE(is.finite(given))) {
    if (!is_gaussian) stop("a ", fit$family$family, " fit is always exact, so it takes no neighbours")
    return(given)
  }
  matrices <- if (is_gaussian) 2 else 6
  room <- native("room")
  most <- floor(sqrt(min(0.9 * room[1] / matrices, room[2]) / 8))
  if (nrow(fit$x) <= most) return(NULL)
  reason <- sprintf("an exact fit holds %d matrices of %d x %2$d, and the device has room for %d points",
                    matrices, nrow(fit$x), most)
  if (!is_gaussian) stop(reason, ". Only a gaussian fit can use neighbours: pool the counts of nearby points")
  if (!is.null(given)) stop(reason, ". Try neighbours = 30")
  message("gpu_gp uses Vecchia's approximation with 30 neighbours, since ", reason)
  30
}

# A function of each log likelihood, which tells of the best one at intervals of so many seconds.
reporter <- function(fit, seconds) {
  if (is.logical(seconds)) seconds <- if (seconds) 5 else Inf
  now <- function() proc.time()[["elapsed"]]
  started <- last <- now()
  count <- 0
  best <- -Inf
  advice <- if (is.null(fit$neighbours) && is.null(fit$family) && nrow(fit$x) > 2000) {
    ". With neighbours = 30 it may be much faster"
  }
  function(value) {
    count <<- count + 1
    best <<- max(best, value)
    if (now() - last < seconds) return()
    last <<- now()
    message(sprintf("gpu_gp: %d evaluations in %.0f s, log likelihood %.2f", count, last - started, best), advice)
    advice <<- NULL
  }
}

# A saved fit of any format, with the fields of the newest.
current <- function(fit) {
  require_format(fit$format)
  if (fit$format >= 3) return(fit)
  scales <- length(fit$parameters) - 2
  fit[c("format", "distance", "input_terms")] <- list(3L, "euclidean", fit$terms)
  fit[c("weights", "scale_of")] <- list(rep(1, length(fit$y)), rep_len(seq_len(scales), ncol(fit$x)))
  fit
}
