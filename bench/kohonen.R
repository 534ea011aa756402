# Kohonen's rules beside those of the package class, each side with its defaults.

rules <- c("olvq1", "lvq2", "lvq3")

scores <- function(train, test) {
  columns <- setdiff(names(train), "y")
  x <- scale(train[columns])
  new <- scale(test[columns], attr(x, "scaled:center"), attr(x, "scaled:scale"))
  # As in class's examples, the window rules refine what olvq1 found.
  coarse <- class::olvq1(x, train$y, class::lvqinit(x, train$y))
  books <- list(coarse, class::lvq2(x, train$y, coarse), class::lvq3(x, train$y, coarse))
  theirs <- lapply(stats::setNames(books, paste0("class_", rules)), class::lvqtest, new)
  ours <- Map(function(rule) predict(lvq(y ~ ., train, method = rule), test), rules)
  vapply(c(ours, theirs), function(found) mean(as.character(found) != test$y), 1)
}

table <- t(sapply(signal_tasks(), over_splits, scores))
show_table("Test error", round(rbind(table, mean = colMeans(table)), 3))
