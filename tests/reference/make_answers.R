# Writes the answers that the tests beside this file compare with. From the top of the repository:
#   Rscript tests/reference/make_answers.R
# It needs leaps, glmnet 5, lars, pls and jsonlite. The tests themselves need no R.
packages <- c("leaps", "glmnet", "lars", "pls", "jsonlite")
for (package in packages) suppressPackageStartupMessages(library(package, character.only = TRUE))

read_table <- function(name) {
  file <- file.path("islr_helpers", "data", paste0(name, ".csv"))
  table <- na.omit(read.csv(file, strip.white = TRUE, stringsAsFactors = TRUE))
  table[names(table) != "ID"]
}
sd_n <- function(v) sqrt(mean((v - mean(v))^2))

# Each fitter returns a row for each model: the intercept, then the coefficients.
subsets <- function(method) {
  function(x, y) {
    chosen <- summary(regsubsets(x, y, nvmax = ncol(x), method = method))$which
    t(apply(chosen, 1, function(used) {
      replace(numeric(length(used)), used, lm.fit(cbind(1, x)[, used], y)$coefficients)
    }))
  }
}
by_glmnet <- function(x, y, alpha, lambda) {
  # Credit's Limit and Rating are so alike that coordinate descent converges slowly.
  fit <- glmnet(x, y, alpha = alpha, lambda = lambda, control = list(thresh = 1e-28, maxit = 1e8))
  t(as.matrix(coef(fit)))
}
by_lars <- function(x, y, lambda) {
  slopes <- coef(lars(x, y), s = lambda, mode = "lambda")
  cbind(mean(y) - slopes %*% colMeans(x), slopes)
}
ridge_formula <- function(x, y, lambda) {
  scales <- apply(x, 2, sd_n)
  z <- scale(x, scale = scales)
  t(sapply(lambda, function(l) {
    slopes <- solve(crossprod(z) + diag(l, ncol(z)), crossprod(z, y)) / scales
    c(mean(y) - sum(slopes * colMeans(x)), slopes)
  }))
}
components <- function(method) {
  function(x, y) {
    fit <- mvr(y ~ x, scale = TRUE, method = method)
    slopes <- t(coef(fit, ncomp = seq_len(ncol(x)))[, 1, ] / fit$scale)
    cbind(mean(y) - slopes %*% colMeans(x), slopes)
  }
}

answers <- function(name, response) {
  table <- read_table(name)
  x <- model.matrix(reformulate(".", response), table)[, -1]
  y <- table[[response]]
  folds <- (seq_along(y) - 1) %% 10
  lambda <- 10^seq(6, -1, by = -0.5)
  squares <- function(b, rows) (y[rows] - cbind(1, x[rows, ]) %*% t(b))^2

  describe <- function(fitter, grid = seq_len(ncol(x))) {
    errors <- sapply(0:9, function(k) {
      colMeans(squares(fitter(x[folds != k, ], y[folds != k]), folds == k))
    })
    b <- fitter(x, y)
    list(
      grid = grid, coef = unname(b), rss = colSums(squares(b, TRUE)),
      cv_mean = rowMeans(errors), cv_se = apply(errors, 1, sd) / sqrt(10)
    )
  }
  search <- function(method) {
    scores <- summary(regsubsets(x, y, nvmax = ncol(x), method = method))
    modifyList(describe(subsets(method)), scores[c("rss", "rsq", "adjr2", "cp", "bic")])
  }
  # pls cross-validates by itself, which checks our reading of "scaling inside the folds".
  reduction <- function(method) {
    segments <- split(seq_along(y), folds)
    fit <- mvr(y ~ x, scale = TRUE, method = method, validation = "CV", segments = segments)
    errors <- rowsum((fit$validation$pred[, 1, ] - y)^2, folds) / lengths(segments)
    modifyList(describe(components(method)), list(cv_mean = colMeans(errors)))
  }
  own_scale <- function(lambda, b) list(lambda = lambda, coef = unname(b))
  steps <- 10^(3:-1)

  list(
    columns = colnames(x), folds = folds,
    best_subset = search("exhaustive"),
    forward_stepwise = search("forward"),
    backward_stepwise = search("backward"),
    ridge = describe(function(x, y) ridge_formula(x, y, lambda), lambda),
    lasso = describe(function(x, y) by_lars(x, y, lambda / (2 * sqrt(length(y)))), lambda),
    pcr = reduction("svdpc"),
    pls = reduction("oscorespls"),
    ridge_glmnet = own_scale(steps, by_glmnet(x, y, 0, steps)),
    lasso_glmnet = own_scale(steps / 10, by_glmnet(x, y, 1, steps / 10)),
    lasso_lars = own_scale(steps, by_lars(x, y, steps))
  )
}

splines <- function() {
  auto <- read_table("Auto")
  at <- seq(30, 250, by = 20) # reaches past both ends of the data
  fits <- lapply(c(3, 6, 12, 25), function(df) {
    smooth.spline(auto$horsepower, auto$mpg, df = df, all.knots = TRUE)
  })
  predictions <- sapply(fits, function(fit) predict(fit, at)$y)
  list(at = at, df = sapply(fits, `[[`, "df"), predictions = predictions)
}

save_answers <- function(name, values) {
  versions <- paste(packages, sapply(packages, function(p) format(packageVersion(p))))
  values <- c(list(made_with = c(R.version.string, versions)), values)
  lines <- sprintf('"%s":%s', names(values), sapply(values, toJSON, digits = I(13)))
  file <- file.path("tests", "reference", paste0(name, ".json"))
  writeLines(c("{", paste(lines, collapse = ",\n"), "}"), file)
}

save_answers("Credit", answers("Credit", "Balance"))
save_answers("Hitters", answers("Hitters", "Salary"))
save_answers("Auto", splines())
