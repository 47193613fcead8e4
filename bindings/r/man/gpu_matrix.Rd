\name{gpu_matrix}
\alias{gpu_matrix}
\alias{solve}
\alias{solve,ANY,gpu_matrix-method}
\alias{gpu_matrix-class}
\alias{Ops,gpu_matrix,missing-method}
\alias{crossprod}
\alias{tcrossprod}
\alias{chol2inv}
\alias{backsolve}
\alias{forwardsolve}
\alias{qr.solve}
\alias{eigen}
\alias{svd}
\alias{Ops,gpu_matrix,gpu_matrix-method}
\alias{Ops,gpu_matrix,ANY-method}
\alias{Ops,ANY,gpu_matrix-method}
\alias{\%*\%,gpu_matrix,gpu_matrix-method}
\alias{\%*\%,gpu_matrix,ANY-method}
\alias{\%*\%,ANY,gpu_matrix-method}
\alias{crossprod,gpu_matrix,gpu_matrix-method}
\alias{crossprod,gpu_matrix,ANY-method}
\alias{crossprod,ANY,gpu_matrix-method}
\alias{tcrossprod,gpu_matrix,gpu_matrix-method}
\alias{tcrossprod,gpu_matrix,ANY-method}
\alias{tcrossprod,ANY,gpu_matrix-method}
\alias{backsolve,gpu_matrix,gpu_matrix-method}
\alias{backsolve,gpu_matrix,ANY-method}
\alias{backsolve,ANY,gpu_matrix-method}
\alias{forwardsolve,gpu_matrix,gpu_matrix-method}
\alias{forwardsolve,gpu_matrix,ANY-method}
\alias{forwardsolve,ANY,gpu_matrix-method}
\alias{qr.solve,gpu_matrix,gpu_matrix-method}
\alias{qr.solve,gpu_matrix,ANY-method}
\alias{qr.solve,ANY,gpu_matrix-method}
\alias{Math,gpu_matrix-method}
\alias{c,joinable-method}
\alias{log,gpu_matrix-method}
\alias{Summary,gpu_matrix-method}
\alias{show,gpu_matrix-method}
\alias{chol2inv,gpu_matrix-method}
\alias{eigen,gpu_matrix-method}
\alias{svd,gpu_matrix-method}
\alias{chol2inv,ANY-method}
\alias{eigen,ANY-method}
\alias{svd,ANY-method}
\alias{crossprod,ANY,ANY-method}
\alias{tcrossprod,ANY,ANY-method}
\alias{backsolve,ANY,ANY-method}
\alias{forwardsolve,ANY,ANY-method}
\alias{qr.solve,ANY,ANY-method}
\alias{Math2,gpu_matrix-method}
\alias{diag}
\alias{diag,ANY-method}
\alias{diag,gpu_matrix-method}
\alias{diag<-}
\alias{diag<-,ANY-method}
\alias{diag<-,gpu_matrix-method}
\alias{drop}
\alias{drop,ANY-method}
\alias{drop,gpu_matrix-method}
\alias{rowSums}
\alias{rowSums,ANY-method}
\alias{rowSums,gpu_matrix-method}
\alias{colSums}
\alias{colSums,ANY-method}
\alias{colSums,gpu_matrix-method}
\alias{rowMeans}
\alias{rowMeans,ANY-method}
\alias{rowMeans,gpu_matrix-method}
\alias{colMeans}
\alias{colMeans,ANY-method}
\alias{colMeans,gpu_matrix-method}
\alias{norm}
\alias{norm,ANY,ANY-method}
\alias{norm,ANY,missing-method}
\alias{norm,gpu_matrix,ANY-method}
\alias{norm,gpu_matrix,missing-method}
\alias{rcond}
\alias{rcond,ANY,ANY-method}
\alias{rcond,ANY,missing-method}
\alias{rcond,gpu_matrix,ANY-method}
\alias{rcond,gpu_matrix,missing-method}
\alias{cov}
\alias{cov,ANY,ANY-method}
\alias{cov,gpu_matrix,gpu_matrix-method}
\alias{cov,gpu_matrix,ANY-method}
\alias{cov,ANY,gpu_matrix-method}
\alias{cor}
\alias{cor,ANY,ANY-method}
\alias{cor,gpu_matrix,gpu_matrix-method}
\alias{cor,gpu_matrix,ANY-method}
\alias{cor,ANY,gpu_matrix-method}
\title{A Matrix on the Device}
\description{
Copies a matrix to the device, where it and the results made from it stay until
\code{as.matrix} brings them back. It survives \code{saveRDS}.
}
\usage{gpu_matrix(x)}
\arguments{
\item{x}{a numeric or logical matrix, data frame or vector. It is held as doubles.}
}
\details{
These run on the device, with base R's arguments, results and dimnames:
\code{\%*\%}, \code{crossprod}, \code{tcrossprod}, \code{t}, \code{chol}, \code{chol2inv},
\code{solve}, \code{backsolve}, \code{forwardsolve}, \code{determinant}, \code{qr.solve},
\code{eigen} of a symmetric matrix, \code{svd}, \code{diag}, \code{diag<-}, \code{rowSums},
\code{colSums}, \code{rowMeans}, \code{colMeans}, \code{norm}, \code{rcond}, \code{scale},
Pearson's \code{cov} and \code{cor}, \code{+ - * / ^}, and those of R's \code{Math} functions that
\code{\link{gpu_functions}} lists, such as \code{exp}, \code{atan}, \code{floor} and \code{lgamma}.
The signs of eigenvectors and singular vectors may differ from base R's.

Indexing, assignment, comparisons, \code{cbind}, \code{rbind}, summaries, conversions, other
functions of entries and other options go through base R on the host. So does a matrix
that the device cannot factor, as one with \code{NA}, so that the result or error is
base R's. Give any other function \code{as.matrix(x)}.
}
\value{A \code{gpu_matrix}. A result that is a vector in base R is an ordinary vector.}
\examples{
x <- gpu_matrix(scale(mtcars))
u <- chol(crossprod(x))
as.matrix(chol2inv(u))[1:2, 1:2]
}
