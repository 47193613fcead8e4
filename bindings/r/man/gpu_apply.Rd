\name{gpu_apply}
\alias{gpu_apply}
\alias{gpu_functions}
\title{The Library's Functions of Entries}
\description{Applies one of the library's functions, which have Stan's names, to each entry on the device.}
\usage{
gpu_apply(name, ...)
gpu_functions()
}
\arguments{
\item{name}{the function, such as \code{"inv_logit"}, \code{"Phi"} or \code{"inc_beta"}.}
\item{...}{its arguments: matrices of one shape, numbers, or vectors with a value for each row.}
}
\value{\code{gpu_apply} gives a \code{\link{gpu_matrix}}, with \code{NaN} outside the function's domain.
\code{gpu_functions} gives the number of each function's arguments, under its name.}
\examples{
gpu_apply("log_sum_exp", gpu_matrix(diag(2)), 1:2)
}
