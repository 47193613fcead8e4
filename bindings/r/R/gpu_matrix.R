# The device matrix, and its entry-by-entry functions.

# That of fits. A matrix has format 1.
newest_format <- 3L

# `entries` is described in src/entries.h; `names` are the dimnames.
setClass("gpu_matrix", representation(entries = "ANY", names = "ANY", format = "integer"))

native <- function(name, ...) .Call(C_call, name, list(...))

require_format <- function(format) {
  if (format > newest_format) {
    stop("this was saved in format ", format, ", by a later stanmathgpu. Upgrade the package")
  }
}

on_device <- function(entries, names = NULL) {
  if (is.null(unlist(names)) && is.null(names(names))) names <- NULL
  new("gpu_matrix", entries = entries, names = names, format = 1L)
}

# What native() takes for a device matrix, a matrix or a vector.
entries <- function(x) {
  if (is(x, "gpu_matrix")) {
    require_format(x@format)
    return(x@entries)
  }
  x <- as.matrix(x)
  if (!is.numeric(x) && !is.logical(x)) {
    stop("the entries must be numeric or logical, but are ", typeof(x))
  }
  storage.mode(x) <- "double"
  x
}

gpu_matrix <- function(x) {
  if (is(x, "gpu_matrix")) return(x)
  x <- entries(x)
  on_device(native("upload", x), dimnames(x))
}

gpu_device <- function() native("device")

as.matrix.gpu_matrix <- function(x, ...) `dimnames<-`(native("download", entries(x)), x@names)
as.double.gpu_matrix <- function(x, ...) as.double(as.matrix(x))
dim.gpu_matrix <- function(x) dim(x@entries)
length.gpu_matrix <- function(x) length(x@entries)
dimnames.gpu_matrix <- function(x) x@names
names.gpu_matrix <- function(x) NULL
is.numeric.gpu_matrix <- is.matrix.gpu_matrix <- is.array.gpu_matrix <- function(x) TRUE
t.gpu_matrix <- function(x) on_device(native("t", entries(x)), rev(x@names))

`dimnames<-.gpu_matrix` <- function(x, value) {
  # A sequence takes no memory, and lets R check and convert the names.
  on_device(entries(x), dimnames(structure(seq_len(length(x)), dim = dim(x), dimnames = value)))
}

setMethod("show", "gpu_matrix", function(object) {
  cat(nrow(object), "x", ncol(object), "gpu_matrix\n")
  print(as.matrix(object))
})

# The table's function of this name. The first device matrix gives the shape, to which the other
# operands are repeated if they are numbers or columns; if they are neither, this is NULL.
entrywise <- function(name, operands) {
  like <- Find(function(x) is(x, "gpu_matrix"), operands)
  fits <- function(x) if (is.null(dim(x))) length(x) %in% c(1, nrow(like)) else identical(dim(x), dim(like))
  if (!all(vapply(operands, fits, NA))) return(NULL)
  if (length(like) == 0) return(like)
  on_device(do.call(native, c("entrywise", name, lapply(c(list(like), operands), entries))),
            Find(Negate(is.null), lapply(operands, dimnames)))
}

gpu_functions <- function() native("arities")

gpu_apply <- function(name, ...) {
  known <- gpu_functions()
  arity <- known[match(tolower(trimws(name)), tolower(names(known)))]
  if (length(arity) != 1 || is.na(arity)) stop("there is no function ", toString(name), "; gpu_functions() lists them")
  operands <- unname(list(...))
  if (length(operands) != arity) stop(names(arity), " takes ", arity, " arguments, but has ", length(operands))
  largest <- which.max(lengths(lapply(operands, entries)))
  operands[[largest]] <- gpu_matrix(operands[[largest]])
  found <- entrywise(names(arity), operands)
  if (is.null(found)) stop("non-conformable arrays")
  found
}

combine <- function(sign, e1, e2) {
  name <- c(`+` = "add", `-` = "subtract", `*` = "elt_multiply", `/` = "divide", `^` = "pow")[sign]
  found <- if (!is.na(name) && length(e1) > 0 && length(e2) > 0) entrywise(name, list(e1, e2))
  if (is.null(found)) in_base(sign, e1, e2) else found
}

# The signatures of two arguments of which one or both are on the device.
either <- list(c("gpu_matrix", "gpu_matrix"), c("gpu_matrix", "ANY"), c("ANY", "gpu_matrix"))

for (types in either) {
  setMethod("Ops", types, function(e1, e2) combine(.Generic, e1, e2))
}
setMethod("Ops", c("gpu_matrix", "missing"), function(e1, e2) if (.Generic == "-") e1 * -1 else e1)
globalVariables(".Generic")

setMethod("Math", "gpu_matrix", function(x) {
  name <- switch(.Generic, ceiling = "ceil", gamma = "tgamma", .Generic)
  found <- if (name %in% names(gpu_functions())) entrywise(name, list(x))
  # R has values of its own at the poles.
  if (endsWith(name, "gamma")) found <- if_finite(found)
  if (is.null(found)) in_base(.Generic, x) else found
})

setMethod("log", "gpu_matrix", function(x, ...) {
  natural <- entrywise("log", list(x))
  if (...length() == 0) natural else natural / log(..1)
})

for (name in c("diag", "diag<-", "rowSums", "colSums", "rowMeans", "colMeans")) setGeneric(name)

setMethod("diag", "gpu_matrix", function(x, nrow, ncol, names = TRUE) {
  if (!missing(nrow) || !missing(ncol)) stop("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
  values <- as.double(native("diagonal", entries(x)))
  labels <- lapply(1:2, function(i) dimnames(x)[[i]][seq_along(values)])
  stats::setNames(values, if (names && identical(labels[[1]], labels[[2]])) labels[[1]])
})

setMethod("diag<-", "gpu_matrix", function(x, value) {
  if (!length(value) %in% c(1, min(dim(x)))) stop("replacement diagonal has wrong length")
  on_device(native("with_diagonal", entries(x), entries(c(value))), x@names)
})

# A method that totals x's rows after `turn`. Base R decides what is NA, and what overflows.
margin <- function(f, turn, total) {
  function(x, na.rm = FALSE, dims = 1, ...) {
    if (!na.rm && dims == 1 && length(x) > 0) {
      rows <- turn(x)
      found <- as.double(native(total, entries(rows)))
      if (all(is.finite(found))) return(stats::setNames(found, rownames(rows)))
    }
    in_base(f, x, na.rm, dims)
  }
}
setMethod("rowSums", "gpu_matrix", margin(base::rowSums, identity, "row_sums"))
setMethod("colSums", "gpu_matrix", margin(base::colSums, t.gpu_matrix, "row_sums"))
setMethod("rowMeans", "gpu_matrix", margin(base::rowMeans, identity, "row_means"))
setMethod("colMeans", "gpu_matrix", margin(base::colMeans, t.gpu_matrix, "row_means"))
