# The peers from R. peers.py describes the exchange, and peer_worker.py a tuned model's answer.
library(jsonlite)

search <- function(x, y, method = "exhaustive", largest = ncol(x)) {
  regsubsets(x, y, nvmax = largest, method = method, really.big = TRUE)
}
ten_folds <- function(y) split(seq_along(y), (seq_along(y) - 1) %% 10)

# Each task returns the call to time, and a function from that call's result to the answer.
tasks <- list(
  tune = function(x, y, l1_ratio, family) {
    call <- function() {
      set.seed(0)
      cv.glmnet(x, y, family = family, alpha = l1_ratio)
    }
    answer <- function(fit) {
      b <- as.vector(coef(fit, s = "lambda.min"))
      spread <- if (family == "gaussian") sqrt(mean((y - mean(y))^2)) else 1
      l1 <- fit$lambda.min * l1_ratio
      list(intercept = b[1], coef = b[-1], l1 = l1, l2 = (fit$lambda.min - l1) / spread)
    }
    # The first call loads much of Matrix, which is no part of the fit.
    cv.glmnet(x[1:100, 1:5], y[1:100], family = family)
    list(call = call, answer = answer)
  },
  subsets = function(x, y, method, largest, order) {
    call <- function() {
      columns <- switch(order,
        given = x,
        forward = x[, search(x, y, "forward")$vorder[-1] - 1],
        t = x[, base::order(-abs(coef(summary(lm(y ~ x)))[-1, "t value"]))]
      )
      search(columns, y, method, largest)
    }
    list(call = call, answer = function(fit) fit$ress[seq_len(largest + 1), 1])
  },
  subsets_cv = function(x, y) {
    call <- function() {
      search(x, y)
      sapply(ten_folds(y), function(test) {
        rows <- cbind("(Intercept)" = 1, x[test, ])
        models <- coef(search(x[-test, ], y[-test]), seq_len(ncol(x)))
        sapply(models, function(b) mean((y[test] - rows[, names(b)] %*% b)^2))
      })
    }
    list(call = call, answer = rowMeans)
  },
  pcr_cv = function(x, y, largest) {
    folds <- ten_folds(y)
    call <- function() pcr(y ~ x, ncomp = largest, scale = TRUE, validation = "CV", segments = folds)
    answer <- function(fit) {
      squares <- (fit$validation$pred[, 1, ] - y)^2
      rowMeans(sapply(folds, function(test) colMeans(squares[test, ])))
    }
    list(call = call, answer = answer)
  }
)

clock <- function() sum(proc.time()[1:2])
reply <- function(value) {
  cat(toJSON(value, digits = NA, auto_unbox = TRUE), "\n")
  flush(stdout())
}

jobs <- file("stdin", "r")
while (length(line <- readLines(jobs, 1))) {
  job <- fromJSON(line)
  suppressPackageStartupMessages(library(job$package, character.only = TRUE))
  table <- matrix(readBin(job$file, "double", file.size(job$file) / 8), job$n)
  x <- table[, -ncol(table)]
  colnames(x) <- paste0("x", seq_len(ncol(x)))
  task <- do.call(tasks[[job$task]], c(list(x, table[, ncol(table)]), job$options))
  invisible(gc())
  reply(format(packageVersion(job$package)))
  best <- Inf
  deadline <- clock() + job$budget
  while ((start <- clock()) < deadline) {
    calls <- 0
    while ((spent <- clock() - start) < job$batch) {
      result <- task$call()
      calls <- calls + 1
    }
    best <- min(best, spent / calls)
  }
  reply(list(seconds = best, answer = task$answer(result)))
}
