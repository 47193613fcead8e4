# What a device matrix leaves to base R.

on_host <- function(x) if (is(x, "gpu_matrix")) as.matrix(x) else x

# Base R's function of the arguments, on the host. A real matrix goes back to the device.
in_base <- function(f, ...) {
  result <- do.call(f, lapply(list(...), on_host))
  is_plain <- is.matrix(result) && all(names(attributes(result)) %in% c("dim", "dimnames"))
  if (is_plain && is.numeric(result)) gpu_matrix(result) else result
}

# Where the device refuses the numbers or the shapes, base R gives the result or the error.
or_base <- function(attempt, f, ...) {
  result <- tryCatch(attempt, `std::domain_error` = function(e) NULL, `std::invalid_argument` = function(e) NULL)
  if (is.null(result)) in_base(f, ...) else result
}

`[.gpu_matrix` <- function(x, ...) in_base(identity, as.matrix(x)[...])
`[<-.gpu_matrix` <- function(x, ..., value) in_base(identity, `[<-`(as.matrix(x), ..., value = on_host(value)))
as.array.gpu_matrix <- function(x, ...) as.matrix(x)

# A vector that is given by a variable takes its name.
bind <- function(f) {
  function(..., deparse.level) {
    parts <- list(...)
    written <- as.list(substitute(list(...)))[-1]
    labels <- if (is.null(names(parts))) character(length(parts)) else names(parts)
    is_variable <- labels == "" & vapply(written, is.name, NA)
    labels[is_variable] <- as.character(written[is_variable])
    in_base(identity, do.call(f, lapply(stats::setNames(parts, labels), on_host)))
  }
}
cbind.gpu_matrix <- bind(cbind)
rbind.gpu_matrix <- bind(rbind)

setMethod("Summary", "gpu_matrix", function(x, ..., na.rm = FALSE) {
  in_base(.Generic, x, ..., na.rm = na.rm)
})

setMethod("Math2", "gpu_matrix", function(x, digits) {
  if (missing(digits)) in_base(.Generic, x) else in_base(.Generic, x, digits)
})

setGeneric("drop")
setMethod("drop", "gpu_matrix", function(x) if (any(dim(x) == 1)) drop(as.matrix(x)) else x)

.onLoad <- function(libname, pkgname) {
  generics <- c("!", "[[", "[[<-", "all.equal", "anyNA", "aperm", "as.data.frame", "as.integer", "as.logical",
                "as.vector", "c", "dim<-", "format", "is.finite", "is.infinite", "is.na", "is.nan", "isSymmetric",
                "mean", "median", "rep", "sort", "summary")
  lapply(generics, function(name) registerS3method(name, "gpu_matrix", function(...) in_base(name, ...)))
}
