# The default model beside gradient boosting, a forest, an additive and a linear model. None of
# these tables played a part in the choice of the defaults.

install_missing(c(xgboost = "3.0", lightgbm = "4.0"))
source("bench/peers.R", local = TRUE)

nominal <- list(
  biopsy = table_of("biopsy", "MASS", "class", "ID"),
  birth_weight = table_of("birthwt", "MASS", "low", "bwt"),
  cells = table_of("cells", "modeldata", "class", "case"),
  dna = table_of("DNA", "mlbench", "Class"),
  jobs = table_of("hpc_data", "modeldata", "class"),
  light_chain = with_response(survival::flchain, "death", c("futime", "chapter")),
  loans = table_of("lending_club", "modeldata", "Class"),
  rotterdam = with_response(survival::rotterdam, "recur", c("pid", "rtime", "dtime", "death")),
  scat = table_of("scat", "modeldata", "Species"),
  stackoverflow = table_of("stackoverflow", "modeldata", "Remote"),
  telecom = table_of("wa_churn", "modeldata", "churn"),
  wilms = with_response(survival::nwtco, "rel", c("seqno", "edrel", "in.subcohort"))
)
ordinal <- list(
  concrete = in_bins(package_data("concrete", "modeldata"), "compressive_strength", 8),
  diamonds = with_y(transform(ggplot2::diamonds, width = y, y = NULL), "cut"),
  homes = in_bins(package_data("Sacramento", "modeldata")[-(1:2)], "price", 6),
  quakes = in_bins(quakes, "mag", 5)
)

by_lvq <- function(train, test) {
  fit <- lvq(y ~ ., train)
  structure(predict(fit, test, "prob"), prototypes = nrow(prototypes(fit)) / nlevels(train$y))
}
learners <- c(auto = by_lvq, peers)

scores <- function(learner, train, test) {
  time <- seconds(prob <- suppressWarnings(learner(train, test)), runs = 1)
  truth <- as.integer(test$y)
  error <- if (is.ordered(test$y)) {
    abs(1 + colSums(apply(prob, 1, cumsum) < 0.5) - truth)
  } else {
    max.col(prob, "first") != truth
  }
  loss <- -log(pmax(prob[cbind(seq_along(truth), truth)], 1e-4))
  c(loss = mean(loss), error = mean(error), seconds = time, prototypes = attr(prob, "prototypes"))
}

report <- function(tasks, chosen) {
  table <- t(sapply(tasks, function(data) {
    data <- data[sample(nrow(data), min(nrow(data), 10000)), ]
    score <- function(train, test) unlist(lapply(learners[chosen], scores, train, test))
    c(rows = nrow(data), columns = ncol(data) - 1, over_splits(data, score, splits = 5))
  }))
  show_table("Tables", table[, c("rows", "columns", "auto.prototypes")])
  for (measure in c("loss", "error", "seconds")) {
    part <- table[, paste0(chosen, ".", measure)]
    ratios <- exp(colMeans(log(part / part[, chosen == "xgboost"])))
    show_table(measure, round(rbind(part, mean = colMeans(part), `over xgboost` = ratios), 3))
  }
}

report(nominal, c("auto", "xgboost", "lightgbm", "ranger", "gam", "glmnet"))
report(ordinal, c("auto", "xgboost", "lightgbm", "ranger", "gam", "clm"))
