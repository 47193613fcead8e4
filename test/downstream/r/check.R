library(gpulinalg)
set.seed(1)
a <- matrix(rnorm(4900), 70)
s <- crossprod(a) + diag(70)
near <- function(x, y) isTRUE(all.equal(x, y, tolerance = 1e-10))
message_of <- function(call) tryCatch(call, error = conditionMessage)
in_children <- function() {
  all(unlist(parallel::mclapply(1:2, function(i) near(gpu_chol(i * s), chol(i * s)), mc.cores = 2)))
}

stopifnot(
  in_children(), # each starts a device of its own
  near(gpu_chol(s), chol(s)),
  near(gpu_solve(a), solve(a)),
  near(drop(gpu_solve(a, 1:70)), solve(a, 1:70)),
  near(gpu_multiply(a, s[, 1:3]), a %*% s[, 1:3]),
  grepl("not positive definite", message_of(gpu_chol(-s))),
  grepl("must match the rows", message_of(gpu_multiply(a, diag(2)))),
  in_children(), # the parent has started one by now
  near(gpu_chol(s), chol(s))
)
u <- gpu_chol(s)
stopifnot(near(crossprod(u), s))
