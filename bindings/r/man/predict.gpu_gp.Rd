\name{predict.gpu_gp}
\alias{predict.gpu_gp}
\alias{simulate.gpu_gp}
\alias{leave_one_out}
\title{Predictions and Draws from a Gaussian Process}
\description{
These are given the data, with the covariance's parameters at their estimates. Predictions and
draws allow for the error in a linear mean's coefficients, as universal kriging does.
}
\usage{
\method{predict}{gpu_gp}(object, newdata = NULL, se.fit = FALSE,
        interval = c("none", "confidence", "prediction"), level = 0.95, ...,
        type = c("link", "response"), weights = NULL)
\method{simulate}{gpu_gp}(object, nsim = 1, seed = NULL, newdata = NULL,
         type = c("response", "link"), weights = NULL, ...)
leave_one_out(fit)
}
\arguments{
\item{object, fit}{a \code{\link{gpu_gp}}.}
\item{newdata}{a data frame or a matrix of new points; by default, the fit's own.}
\item{se.fit}{whether to give the standard deviation too, which has no noise in it.}
\item{interval, level}{an interval for the function, or for a new Gaussian response.}
\item{type}{\code{"link"} is for the linear predictor. With \code{"response"}, \code{predict} gives the
posterior mean of the rate or the probability, and \code{simulate} draws new observations.}
\item{weights}{those of new Gaussian responses, or the trials of binomial ones.}
\item{nsim, seed}{as for \code{\link{simulate}}.}
\item{...}{not used.}
}
\value{
\code{predict} gives what it does for \code{\link{lm}}. \code{simulate} gives a data frame with a
joint draw in each column; those of a binomial fit are counts of successes.

\code{leave_one_out} gives a data frame with a row for each observation. Given all the others,
\code{fit} and \code{se.fit} describe its linear predictor, and \code{lpd} is its log density. All
coefficients stay those of the whole fit.
}
\examples{
fit <- gpu_gp(dist ~ speed, cars, kernel = "matern52")
predict(fit, data.frame(speed = 21), interval = "prediction")
simulate(fit, 3, newdata = data.frame(speed = 20:22), type = "link")
sum(leave_one_out(fit)$lpd)
}
