\name{cmdstan_options}
\alias{cmdstan_options}
\title{Run a Stan Program on the Device}
\description{
The \code{cpp_options} that keep a Stan program's large matrices on the device. Give them to
\code{cmdstanr::cmdstan_model}, or to \code{brms::brm} as
\code{backend = "cmdstanr", stan_model_args = list(cpp_options = cmdstan_options())}.
}
\usage{cmdstan_options(..., rebuild = TRUE)}
\arguments{
\item{...}{more options of your own, such as \code{STAN_MATH_GPU_REQUIRE = TRUE}.}
\item{rebuild}{whether cmdstanr builds the model again. By itself it would reuse an executable
that was built for the host.}
}
\value{A named list.}
\examples{cmdstan_options(stan_threads = TRUE, rebuild = FALSE)}
