# Times one task for r_peers.py. Arguments: the job's folder, and the package that it needs.
arguments <- commandArgs(trailingOnly = TRUE)
for (package in c("jsonlite", arguments[2])) {
  if (!require(package, character.only = TRUE, quietly = TRUE)) quit(status = 3)
}
job <- fromJSON(file.path(arguments[1], "job.json"))
file <- file.path(arguments[1], "data.bin")
table <- matrix(readBin(file, "double", file.size(file) / 8), job$n)
x <- table[, -ncol(table)]
y <- table[, ncol(table)]
colnames(x) <- paste0("x", seq_len(ncol(x)))

search <- function(x, y, method = "exhaustive", largest = ncol(x)) {
  regsubsets(x, y, nvmax = largest, method = method, really.big = TRUE)
}
ordered <- function(by) {
  switch(by,
    given = x,
    forward = x[, search(x, y, "forward")$vorder[-1] - 1],
    t = x[, order(-abs(coef(summary(lm(y ~ x)))[-1, "t value"]))]
  )
}
mean_over_folds <- function(squares) colMeans(rowsum(squares, job$folds) / tabulate(job$folds))

# Only `run` is timed. `answer` turns its result into the numbers to compare.
tasks <- list(
  subsets = list(
    run = function() search(ordered(job$order), y, job$method, job$largest),
    answer = function(fit) fit$ress[seq_len(job$largest + 1), 1]
  ),
  subsets_cv = list(
    run = function() {
      search(x, y)
      sapply(1:10, function(k) {
        test <- job$folds == k
        rows <- cbind("(Intercept)" = 1, x[test, ])
        models <- coef(search(x[!test, ], y[!test]), seq_len(ncol(x)))
        sapply(models, function(b) mean((y[test] - rows[, names(b)] %*% b)^2))
      })
    },
    answer = rowMeans
  ),
  glmnet_cv = list(
    run = function() {
      # glmnet 5 moved the threshold into `control`.
      accuracy <- list(thresh = job$threshold, maxit = 1e7)
      if (packageVersion("glmnet") >= "5") accuracy <- list(control = accuracy)
      fit <- function(...) {
        cv.glmnet(x, y, alpha = job$alpha, lambda = job$grid, foldid = job$folds, ...)
      }
      do.call(fit, accuracy)
    },
    answer = function(fit) fit$cvm
  ),
  pcr_cv = list(
    run = function() {
      segments <- split(seq_along(y), job$folds)
      pcr(y ~ x, ncomp = job$largest, scale = TRUE, validation = "CV", segments = segments)
    },
    answer = function(fit) mean_over_folds((fit$validation$pred[, 1, ] - y)^2)
  ),
  knn = list(
    run = function() {
      train <- seq_len(job$train)
      known <- x[train, ]
      new <- x[-train, ]
      labels <- factor(y[train])
      truth <- as.integer(factor(y[-train]))
      sapply(1:100, function(k) mean(as.integer(knn(known, new, labels, k)) != truth))
    },
    answer = identity
  )
)

task <- tasks[[job$task]]
clock <- function() sum(proc.time()[1:2])
best <- Inf
deadline <- clock() + job$budget
for (batch in seq_len(job$batches)) {
  start <- clock()
  calls <- 0
  while ((spent <- clock() - start) < job$batch) {
    result <- task$run()
    calls <- calls + 1
  }
  best <- min(best, spent / calls)
  if (clock() > deadline) break
}
write_json(
  list(seconds = best, answer = unname(task$answer(result))),
  file.path(arguments[1], "result.json"),
  digits = NA, auto_unbox = TRUE
)
