\name{gpu_device}
\alias{gpu_device}
\title{The Device in Use}
\description{
Starts the device if need be, and describes it. To choose another, set the environment
variables \env{OPENCL_PLATFORM_ID} and \env{OPENCL_DEVICE_ID} before the first use.

A forked child, as of \code{mclapply}, can use the device only if its parent has not.
\code{parallel::makeCluster} has no such limit.
}
\usage{gpu_device()}
\value{A string.}
\examples{gpu_device()}
