\name{gpu_gp}
\alias{gpu_gp}
\alias{gpu_gp.formula}
\alias{gpu_gp.default}
\title{Gaussian Process Models}
\description{
Fits a Gaussian process to measurements, counts or classes, by maximum marginal likelihood.
Each term of the kernel has an amplitude \code{alpha} and length scales \code{rho}, and a Gaussian
response has a noise \code{sigma}. A fit may be interrupted, and survives \code{saveRDS}.
}
\usage{
gpu_gp(x, ...)
\method{gpu_gp}{formula}(x, data = environment(x), ..., mean = NULL, family = stats::gaussian(),
       subset, weights, na.action)
\method{gpu_gp}{default}(x, y, kernel = "exp_quad", separate_scales = FALSE, start = NULL, ...,
       mean = NULL, family = stats::gaussian(), weights = NULL,
       distance = c("euclidean", "sphere"), smoothness = NULL,
       neighbours = neighbors, neighbors = NULL, progress = 5)
}
\arguments{
\item{x}{a formula of the response, the inputs and any \code{offset}; or the points as the rows of a
matrix. Dates count in days, times in seconds, and a factor gives a column for each contrast.}
\item{data, subset, na.action}{as for \code{\link{lm}}.}
\item{y}{the response. A binomial one has any of \code{\link{glm}}'s forms.}
\item{kernel}{\code{"exp_quad"}, \code{"exponential"}, \code{"matern32"}, \code{"matern52"} or
\code{"matern"}; or a sum, as \code{"exp_quad + matern32"}.}
\item{separate_scales}{whether each input has its own length scale.}
\item{start}{the one start of the search, with a value for each parameter of the covariance.
Without it the search tries many length scales, and climbs from the best.}
\item{...}{arguments of the default method, and of \code{\link{optim}}, such as \code{control}.}
\item{mean}{a formula for a linear mean, such as \code{~ height}, or \code{~ .} for the inputs. Without
it, a Gaussian fit lies about the average response, and other fits have an intercept.}
\item{family}{\code{gaussian()}, \code{poisson()} or \code{binomial()}, with its default link. The last
two use Laplace's approximation, which holds six n x n matrices and takes no neighbours.}
\item{weights}{positive weights. The noise of a Gaussian response has the variance \code{sigma^2 / weights}.}
\item{distance}{\code{"sphere"} takes the first two inputs as longitude and latitude in degrees.
Their distances are chords in km, and share one length scale.}
\item{smoothness}{that of \code{"matern"}, which is estimated if this is \code{NULL}.}
\item{neighbours, neighbors}{how many points each is conditioned on in Vecchia's approximation, or
\code{Inf} for an exact fit. The default is exact while two n x n matrices fit the device, and then
30, with a message. Neighbours are the nearest in units of the fitted length scales.}
\item{progress}{the seconds between messages, or \code{FALSE} for none.}
}
\value{
A \code{gpu_gp}, with the methods \code{print}, \code{summary}, \code{coef}, \code{vcov}, \code{logLik},
\code{nobs}, \code{sigma}, \code{weights}, \code{family}, \code{formula}, \code{update}, \code{fitted},
\code{residuals}, \code{deviance} and those of \code{\link{predict.gpu_gp}}.

\code{coef} gives the mean's coefficients, and then the covariance's parameters. In \code{vcov}, the
first are as in generalised least squares. The second are from the observed information, with
\code{NA} for one that the data leave free, and are taken as independent of the first.

\code{plot} draws a curve for one input, a map for two, and else the data against their fitted
values. It leaves out the offset, and holds other variables of the mean at their averages.
}
\examples{
fit <- gpu_gp(dist ~ speed, cars, kernel = "matern52")
plot(fit)

depths <- gpu_gp(depth ~ long + lat, quakes[1:200, ], mean = ~ mag, distance = "sphere",
                 smoothness = 1, neighbours = 20)
summary(depths)
}
