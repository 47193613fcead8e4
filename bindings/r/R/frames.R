# From data as users hold them to points: a numeric matrix of inputs, with the mean's design and
# the offset as attributes.
#
# A fit's `terms` make a model frame, from which `input_terms` and `mean_terms` take their columns.

is_time <- function(column) inherits(column, c("Date", "POSIXt", "difftime"))

# The units of the dates and times, which a model matrix forgets.
kinds_of <- function(data) {
  columns <- if (is.data.frame(data)) data else list(x = data)
  kind <- function(column) if (inherits(column, "difftime")) paste("difftime in", units(column)) else class(column)[1]
  vapply(Filter(is_time, columns), kind, "")
}

require_kinds <- function(data, kinds) {
  now <- kinds_of(data)
  for (name in intersect(names(kinds), if (is.data.frame(data)) names(data) else names(now))) {
    if (!identical(unname(now[name]), kinds[[name]])) stop(name, " must be a ", kinds[[name]], ", as it was in the fit")
  }
}

require_usable <- function(frame) {
  if (nrow(frame) < 2) {
    stop("a fit needs two complete rows or more, and there are ", nrow(frame), " with ", toString(names(frame)))
  }
  for (name in names(frame)) {
    column <- frame[[name]]
    if (anyNA(column)) stop(name, " has missing values; a formula with na.omit drops their rows")
    if (is.character(column) || is.factor(column)) {
      if (length(unique(column)) < 2) stop(name, " has one level only")
    } else if (!all(is.finite(column))) {
      stop(name, " must be finite")
    }
  }
}

numeric_columns <- function(x) {
  if (is_time(x)) x <- as.double(x)
  if (is.data.frame(x)) {
    x[] <- lapply(x, function(column) if (is_time(column)) as.double(column) else column)
    others <- names(x)[!vapply(x, function(column) is.numeric(column) || is.logical(column), NA)]
    if (length(others) > 0) stop(others[1], " is not numeric. Convert it, or give a formula, which takes factors")
  }
  entries(as.matrix(x))
}

points_in <- function(frame, fit) {
  x <- stats::model.matrix(fit$input_terms, frame, attr(fit$x, "contrasts"))
  design <- if (!is.null(fit$mean_terms)) stats::model.matrix(fit$mean_terms, frame, attr(fit$design, "contrasts"))
  structure(x[, colnames(x) != "(Intercept)", drop = FALSE], contrasts = attr(x, "contrasts"), design = design,
            offset = as.vector(stats::model.offset(frame)), class = "gpu_gp_points")
}

variables_of <- function(terms) vapply(as.list(attr(terms, "variables"))[-1], deparse1, "")

# Some of a frame's terms, with what poly(), scale() and the like learnt from its data.
part_of <- function(whole, terms) {
  terms <- stats::delete.response(terms)
  structure(terms, predvars = attr(whole, "predvars")[c(1, 1 + match(variables_of(terms), variables_of(whole)))])
}

# For a mean whose variables are columns of x.
with_mean <- function(x, fit) {
  terms <- fit$mean_terms
  if (is.null(terms)) return(x)
  levels <- fit$levels[names(fit$levels) %in% variables_of(terms)]
  frame <- stats::model.frame(terms, as.data.frame(x), na.action = stats::na.pass, xlev = levels)
  structure(x, design = stats::model.matrix(terms, frame, attr(fit$design, "contrasts")),
            offset = as.vector(stats::model.offset(frame)))
}

# The points of new data, or without any those of the fit.
new_points <- function(fit, newdata) {
  if (is.null(newdata)) return(structure(fit$x, design = fit$design, offset = fit$offset))
  has_variables <- !is.null(fit$terms) && all(all.vars(fit$terms) %in% colnames(newdata))
  if (!is.null(fit$terms) && (is.list(newdata) || has_variables)) {
    if (!is.list(newdata)) newdata <- as.data.frame(newdata)
    frame <- stats::model.frame(fit$terms, newdata, na.action = stats::na.pass, xlev = fit$levels)
    require_kinds(frame, fit$kinds)
    stats::.checkMFClasses(attr(fit$terms, "dataClasses"), frame)
    x <- unclass(points_in(frame, fit))
    return(if (is.null(fit$offset)) structure(x, offset = NULL) else x)
  }
  if (!is.null(fit$terms) && !is.null(fit$offset)) stop("newdata must be a data frame, with the variables of the offset")
  if (!is.null(fit$terms) && !all(all.vars(fit$mean_terms) %in% colnames(fit$x))) {
    stop("newdata must be a data frame, with ", toString(all.vars(fit$terms)))
  }
  with_mean(input_columns(fit, newdata), fit)
}

# The inputs among new columns, by name if both have names, and else by place.
input_columns <- function(fit, newdata) {
  wanted <- colnames(fit$x)
  given <- colnames(newdata)
  if (!is.null(wanted) && !is.null(given) && !identical(given, wanted)) {
    if (anyDuplicated(wanted) || !all(wanted %in% given)) {
      stop("newdata has the columns ", toString(given), ", but the fit has ", toString(wanted))
    }
    newdata <- newdata[, wanted, drop = FALSE]
  }
  require_kinds(newdata, if (is_time(newdata) && length(fit$kinds) == 1) c(x = fit$kinds[[1]]) else fit$kinds)
  x <- numeric_columns(newdata)
  if (ncol(x) != ncol(fit$x)) stop("newdata has ", ncol(x), " columns, but the fit has ", ncol(fit$x))
  `colnames<-`(x, wanted)
}
