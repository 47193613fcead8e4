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

# c() chooses its method by its first argument alone. R comes here only if a later one is an
# S4 object, which may be another package's.
setClassUnion("joinable", c("numeric", "logical", "character", "complex", "matrix", "NULL", "gpu_matrix"))
setMethod("c", "joinable", function(x, ...) {
  written <- match.call(function(...) NULL, sys.call(), envir = parent.frame())[-1]
  tags <- if (is.null(names(written))) character(length(written)) else names(written)
  parts <- list(...)
  if (!missing(x)) parts <- append(parts, list(x), c(which(tags == "x"), which(tags == ""))[1] - 1)
  names(parts) <- names(written)
  is_option <- tags %in% c("recursive", "use.names")
  options <- utils::modifyList(list(recursive = FALSE, use.names = TRUE), parts[is_option])
  unlist(lapply(parts[!is_option], on_host), options$recursive, options$use.names)
})

.onLoad <- function(libname, pkgname) {
  generics <- c("!", "[[", "[[<-", "all.equal", "anyDuplicated", "anyNA", "aperm", "as.character", "as.complex",
                "as.data.frame", "as.integer", "as.list", "as.logical", "as.vector", "diff", "dim<-", "duplicated",
                "format", "head", "is.finite", "is.infinite", "is.na", "is.nan", "isSymmetric", "lengths", "mean",
                "median", "na.exclude", "na.fail", "na.omit", "names<-", "quantile", "rep", "rev", "sort", "summary",
                "tail", "toString", "unique", "unlist", "xtfrm")
  lapply(generics, function(name) registerS3method(name, "gpu_matrix", function(...) in_base(name, ...)))
}
