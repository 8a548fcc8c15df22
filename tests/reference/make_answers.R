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
rows_of <- function(fit, ...) unname(t(as.matrix(coef(fit, ...))))
# Credit's Limit and Rating are so alike that coordinate descent converges slowly.
converged <- list(thresh = 1e-28, maxit = 1e8)

# `losses` has a row for each held-out row and a column for each model. Folds count by their rows.
over_folds <- function(losses, folds) {
  sizes <- as.vector(table(folds))
  gaps <- sweep(rowsum(losses, folds) / sizes, 2, colMeans(losses))
  variance <- colSums(sizes * gaps^2) / sum(sizes) / (length(sizes) - 1)
  list(cv_mean = unname(colMeans(losses)), cv_se = unname(sqrt(variance)))
}
held_out <- function(fitter, x, y, folds) {
  parts <- lapply(split(seq_along(y), folds), function(test) {
    cbind(1, x[test, ]) %*% t(fitter(x[-test, ], y[-test]))
  })
  do.call(rbind, parts)[order(order(folds)), ]
}
loss_of <- function(link, y, family = "gaussian") {
  if (family == "gaussian") (y - link)^2 else 2 * (log1p(exp(link)) - y * link)
}

# Each fitter returns a row for each model: the intercept, then the coefficients.
subsets <- function(method) {
  function(x, y) {
    chosen <- summary(regsubsets(x, y, nvmax = ncol(x), method = method))$which
    t(apply(chosen, 1, function(used) {
      replace(numeric(length(used)), used, lm.fit(cbind(1, x)[, used], y)$coefficients)
    }))
  }
}
by_glmnet <- function(x, y, alpha, lambda, family = "gaussian") {
  rows_of(glmnet(x, y, family, alpha = alpha, lambda = lambda, control = converged))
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

  describe <- function(fitter, grid = seq_len(ncol(x))) {
    b <- fitter(x, y)
    fit <- list(grid = grid, coef = unname(b), rss = colSums(loss_of(cbind(1, x) %*% t(b), y)))
    c(fit, over_folds(loss_of(held_out(fitter, x, y, folds), y), folds))
  }
  search <- function(method) {
    scores <- summary(regsubsets(x, y, nvmax = ncol(x), method = method))
    modifyList(describe(subsets(method)), scores[c("rss", "rsq", "adjr2", "cp", "bic")])
  }
  # pls cross-validates by itself, which checks our reading of "scaling inside the folds".
  reduction <- function(method) {
    segments <- split(seq_along(y), folds)
    fit <- mvr(y ~ x, scale = TRUE, method = method, validation = "CV", segments = segments)
    own <- over_folds(loss_of(fit$validation$pred[, 1, ], y), folds)
    own$explained <- unname(cumsum(explvar(fit))) / 100
    modifyList(describe(components(method)), own)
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

# A simulated table, stored with its answers. Every lambda here is on glmnet's scale.
penalised <- function(n, p) {
  set.seed(1)
  z <- matrix(rnorm(n * p), n) + rnorm(n)
  x <- signif(sweep(z + 2, 2, rep_len(c(1, 10, 0.1), p), "*"), 3)
  signal <- drop(z[, 1:4] %*% c(1.5, -1, 1, -0.5))
  responses <- list(
    gaussian = round(10 + 3 * (signal + rnorm(n)), 2), binomial = rbinom(n, 1, plogis(signal))
  )
  folds <- sample(rep(1:4, n * (1:4) / 10))

  describe <- function(family, alpha, lambda) {
    y <- responses[[family]]
    # over_folds must be cv.glmnet's own rule.
    cv <- cv.glmnet(
      x, y, family = family, alpha = alpha, lambda = lambda, foldid = folds, keep = TRUE
    )
    rule <- over_folds(loss_of(cv$fit.preval, y, family), folds)
    stopifnot(all.equal(unlist(rule), c(cv$cvm, cv$cvsd), tolerance = 1e-12, check.names = FALSE))
    # cv.glmnet keeps the penalty for each row the same in every fold, and we keep the total.
    fitter <- function(x_train, y_train) {
      spread <- if (family == "gaussian") sd_n(y_train) / sd_n(y) else 1
      parts <- c(alpha, (1 - alpha) * spread) * n / length(y_train)
      by_glmnet(x_train, y_train, parts[1] / sum(parts), lambda * sum(parts), family)
    }
    fit <- list(alpha = unbox(alpha), lambda = lambda, coef = fitter(x, y))
    c(fit, over_folds(loss_of(held_out(fitter, x, y, folds), y, family), folds))
  }
  methods <- function(family, lambda) {
    list(
      ridge = describe(family, 0, 10 * lambda),
      lasso = describe(family, 1, lambda),
      elastic_net = describe(family, 0.3, 2 * lambda)
    )
  }
  lambda <- c(2, 1, 0.5, 0.25)
  relaxed <- glmnet(x, responses$gaussian, lambda = lambda, relax = TRUE, control = converged)
  # coef() turns a gamma of 0 into 1e-5, so that end comes from the refitted models themselves.
  blend <- function(gamma) if (gamma) rows_of(relaxed, gamma = gamma) else rows_of(relaxed$relaxed)
  gamma <- c(0, 0.25, 0.7, 1)
  unpenalised <- function(family) {
    unname(coef(glm(responses[[family]] ~ x, family, control = list(epsilon = 1e-14))))
  }
  c(
    list(
      x = x, y = responses, folds = folds,
      gaussian = methods("gaussian", lambda),
      binomial = methods("binomial", lambda / 10),
      relaxed_lasso = list(lambda = lambda, gamma = gamma, coef = lapply(gamma, blend))
    ),
    if (n > p) list(least_squares = sapply(names(responses), unpenalised, simplify = FALSE))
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
save_answers("tall", penalised(100, 8))
save_answers("wide", penalised(40, 60))
