# Saved objects, forks and missing devices. Its argument is the folder of saved samples.
library(stanmathgpu)
in_new_process <- function(code, env = character()) {
  paste(system2("Rscript", c("-e", shQuote(code)), stdout = TRUE, env = env), collapse = "\n")
}
first_use <- "cat(tryCatch(stanmathgpu::gpu_matrix(1), error = conditionMessage))"
in_children <- function() {
  unlist(parallel::mclapply(1:2, mc.cores = 2, function(i) {
    tryCatch(as.numeric(solve(gpu_matrix(i))), error = conditionMessage)
  }))
}
stopifnot(
  in_children() == c(1, 0.5),
  grepl("Install your GPU's driver", in_new_process(first_use, "OCL_ICD_VENDORS=/none")),
  grepl("gives wrong results", in_new_process(first_use, "RUSTICL_ENABLE=llvmpipe OCL_ICD_VENDORS=rusticl.icd"))
)

x <- gpu_matrix(scale(mtcars))
u <- chol(crossprod(x))
fit <- gpu_gp(dist ~ speed, cars, kernel = "matern52")
predict(fit, data.frame(speed = 21), interval = "prediction")
stopifnot(grepl("start a new process", in_children()))

for (version in 2:3) {
  saveRDS(list(u, fit), "saved.rds", version = version)
  said <- in_new_process("s <- readRDS('saved.rds'); library(stanmathgpu); cat(sum(s[[1]] %*% s[[1]]), predict(s[[2]], 21))")
  stopifnot(all.equal(scan(text = said, quiet = TRUE), c(sum(u %*% u), predict(fit, 21)), tolerance = 1e-6))
}

stopifnot(identical(in_new_process(
  "suppressMessages(library(stanmathgpu)); u <- readRDS('saved.rds')[[1]]; cat(dim(u), as.matrix(u)[1, 1]^2)",
  "OCL_ICD_VENDORS=/none"
), "11 11 31"))

with_offset <- readRDS(file.path(commandArgs(TRUE), "format_2.rds"))
stopifnot(all.equal(predict(with_offset, data.frame(speed = 21, o = 7)), 7 + predict(fit, data.frame(speed = 21)), tolerance = 1e-4))

stopifnot(
  all.equal(leave_one_out(with_offset)$lpd, leave_one_out(fit)$lpd, tolerance = 1e-4),
  all.equal(vcov(with_offset), vcov(fit), tolerance = 1e-3)
)

# Each holds its call, on data that come with R.
for (saved in readRDS(file.path(commandArgs(TRUE), "format_3.rds"))) {
  stopifnot(all.equal(predict(saved, se.fit = TRUE), predict(update(saved), se.fit = TRUE), tolerance = 1e-3))
}

sample <- readRDS(file.path(commandArgs(TRUE), "format_1.rds"))
stopifnot(
  identical(as.matrix(sample$matrix), matrix(c(1, 2, NA, 4), 2, dimnames = list(c("a", "b"), NULL))),
  all.equal(predict(sample$fit, data.frame(speed = 21)), predict(fit, data.frame(speed = 21)), tolerance = 1e-4),
  file.exists(cmdstan_options()$MAKEFILES)
)
