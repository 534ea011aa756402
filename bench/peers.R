# Other packages' models, on one thread. Each is a function of the training and the test rows, whose
# response is `y`, and gives the test rows' probabilities.

# It stops early on a fifth of the rows, and is then fitted to all. It takes missing values itself.
by_xgboost <- function(train, test) {
  classes <- nlevels(train$y)
  settings <- xgboost::xgb.params(
    objective = if (classes > 2) "multi:softprob" else "binary:logistic",
    num_class = if (classes > 2) classes, learning_rate = 0.05, max_depth = 6, subsample = 0.8,
    colsample_bytree = 0.7, nthread = 1
  )
  packed <- function(rows) {
    x <- lapply(rows[names(rows) != "y"], function(x) if (is.ordered(x)) as.integer(x) else x)
    xgboost::xgb.DMatrix(as.data.frame(x), label = as.integer(rows$y) - 1, nthread = 1)
  }
  held <- sample(nrow(train), nrow(train) / 5)
  trial <- xgboost::xgb.train(
    settings, packed(train[-held, ]), 2000, list(held = packed(train[held, ])),
    early_stopping_rounds = 40, verbose = 0
  )
  rounds <- xgboost::xgb.attr(trial, "best_iteration") + 1
  prob <- predict(xgboost::xgb.train(settings, packed(train), rounds), packed(test))
  if (classes > 2) prob else cbind(1 - prob, prob)
}

# The same for LightGBM, with its default of 31 leaves.
by_lightgbm <- function(train, test) {
  classes <- nlevels(train$y)
  settings <- list(
    objective = if (classes > 2) "multiclass" else "binary",
    num_class = if (classes > 2) classes else 1, learning_rate = 0.05, bagging_fraction = 0.8,
    bagging_freq = 1, feature_fraction = 0.7, num_threads = 1, verbose = -1
  )
  columns <- function(rows) data.matrix(rows[names(rows) != "y"])
  is_nominal <- vapply(train[names(train) != "y"], function(x) class(x)[1] == "factor", TRUE)
  packed <- function(rows) {
    lightgbm::lgb.Dataset(
      columns(rows), label = as.integer(rows$y) - 1, categorical_feature = unname(which(is_nominal))
    )
  }
  held <- sample(nrow(train), nrow(train) / 5)
  trial <- lightgbm::lgb.train(
    settings, packed(train[-held, ]), 2000, list(held = packed(train[held, ])), verbose = -1,
    early_stopping_rounds = 40
  )
  fit <- lightgbm::lgb.train(settings, packed(train), trial$best_iter, verbose = -1)
  prob <- predict(fit, columns(test))
  if (classes > 2) prob else cbind(1 - prob, prob)
}

# mgcv's quick form of gam(), for each class against the rest. A number with over ten values gets a
# shrinkage spline, and the other terms share a ridge penalty.
by_gam <- function(train, test) {
  is_smooth <- vapply(filled(train, train), function(x) is.numeric(x) && length(unique(x)) > 10, NA)
  smooth <- sprintf("x%d", seq_len(sum(is_smooth)))
  columns <- function(rows) {
    rows <- filled(rows, train)
    plain <- if (!all(is_smooth)) stats::model.matrix(~., rows[!is_smooth])[, -1, drop = FALSE]
    c(stats::setNames(rows[is_smooth], smooth), list(plain = plain))
  }
  data <- Filter(length, columns(train))
  terms <- c(sprintf("s(%s, bs = 'cs', k = 5)", smooth), intersect("plain", names(data)))
  ridge <- if (!all(is_smooth)) list(plain = list(diag(ncol(data$plain))))
  risk <- function(class) {
    fit <- mgcv::bam(
      stats::reformulate(terms, "y"), stats::binomial, c(data, list(y = train$y == class)),
      paraPen = ridge, discrete = any(is_smooth)
    )
    c(predict(fit, Filter(length, columns(test)), "response", discrete = FALSE))
  }
  if (nlevels(train$y) > 2) {
    return(proportions(sapply(levels(train$y), risk), 1))
  }
  second <- risk(levels(train$y)[2])
  cbind(1 - second, second)
}

by_ranger <- function(train, test) {
  y <- factor(train$y, ordered = FALSE)
  fit <- ranger::ranger(x = filled(train, train), y = y, probability = TRUE, num.threads = 1)
  predict(fit, filled(test, train), num.threads = 1)$predictions
}

by_glmnet <- function(train, test) {
  indicators <- function(rows) stats::model.matrix(~., filled(rows, train))[, -1]
  family <- if (nlevels(train$y) > 2) "multinomial" else "binomial"
  fit <- glmnet::cv.glmnet(indicators(train), train$y, family = family, alpha = 0.5, nfolds = 5)
  prob <- drop(predict(fit, indicators(test), s = "lambda.min", type = "response"))
  if (is.matrix(prob)) prob else cbind(1 - prob, prob)
}

by_clm <- function(train, test) {
  fit <- ordinal::clm(y ~ ., data = cbind(droplevels(filled(train, train)), y = train$y))
  predict(fit, filled(test, train))$fit
}

peers <- list(
  xgboost = by_xgboost, lightgbm = by_lightgbm, ranger = by_ranger, gam = by_gam,
  glmnet = by_glmnet, clm = by_clm
)
