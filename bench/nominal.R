# Test error and log loss against multinomial regression and class's LVQ.

scores <- function(train, test) {
  columns <- setdiff(names(train), "y")
  x <- scale(train[columns])
  new <- scale(test[columns], attr(x, "scaled:center"), attr(x, "scaled:scale"))
  logit <- nnet::multinom(y ~ ., data.frame(x, y = train$y), decay = 0.5, trace = FALSE)
  chances <- predict(logit, data.frame(new), "probs")
  if (!is.matrix(chances)) chances <- cbind(1 - chances, chances, deparse.level = 0)
  fit <- lvq(y ~ ., train, method = "gmlvq")
  predictions <- list(
    gmlvq = predict(fit, test), lgmlvq = predict(lvq(y ~ ., train, method = "lgmlvq"), test),
    olvq1 = class::lvqtest(class::olvq1(x, train$y, class::lvqinit(x, train$y)), new),
    multinom = predict(logit, data.frame(new))
  )
  log_loss <- function(prob) lvq_measures(test$y, predictions$gmlvq, prob)[["log_loss"]]
  c(
    vapply(predictions, function(predicted) mean(predicted != test$y), 1),
    gmlvq_loss = log_loss(predict(fit, test, "prob")), multinom_loss = log_loss(chances)
  )
}

table <- t(sapply(signal_tasks(), over_splits, scores))
show_table("Test error, then log loss", round(rbind(table, mean = colMeans(table)), 3))
