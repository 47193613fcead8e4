\name{gpu_gp}
\alias{gpu_gp}
\alias{gpu_gp.formula}
\alias{gpu_gp.default}
\alias{predict.gpu_gp}
\title{Gaussian Process Regression}
\description{
Fits an amplitude \code{alpha}, length scales \code{rho} and a noise \code{sigma} by maximum
marginal likelihood, about the mean of the response less any \code{offset} in the formula. The
search starts from up to four sets of length scales. The fit has \code{print}, \code{coef},
\code{logLik}, \code{predict}, \code{fitted}, \code{residuals}, \code{deviance}, \code{sigma},
\code{nobs} and \code{plot}, and survives \code{saveRDS}.
}
\usage{
gpu_gp(x, ...)
\method{gpu_gp}{formula}(x, data = environment(x), ...)
\method{gpu_gp}{default}(x, y, kernel = "exp_quad", separate_scales = FALSE, start = NULL, ...)
\method{predict}{gpu_gp}(object, newdata = NULL, se.fit = FALSE,
        interval = c("none", "confidence", "prediction"), level = 0.95, ...)
}
\arguments{
\item{x}{a formula, or the points as the rows of a matrix.}
\item{data}{a data frame for the formula.}
\item{y}{the response.}
\item{kernel}{\code{"exp_quad"}, \code{"exponential"}, \code{"matern32"} or \code{"matern52"}.}
\item{separate_scales}{whether each column has its own length scale.}
\item{start}{the one start of the search: values of \code{alpha}, \code{rho} and \code{sigma}.}
\item{...}{for a fit, arguments of \code{\link{optim}}, such as \code{control}.}
\item{object}{a fit.}
\item{newdata}{a data frame or a matrix of new points.}
\item{se.fit}{whether to give the function's standard deviation too.}
\item{interval, level}{an interval for the function, or for a new response.}
}
\value{A \code{gpu_gp}. \code{predict} gives what it does for \code{\link{lm}}.}
\examples{
fit <- gpu_gp(dist ~ speed, cars, kernel = "matern52")
predict(fit, data.frame(speed = 21), interval = "prediction")
plot(fit)
}
