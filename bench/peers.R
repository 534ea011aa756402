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

peers <- list(xgboost = by_xgboost, ranger = by_ranger, glmnet = by_glmnet, clm = by_clm)
