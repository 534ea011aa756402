# "auto" and "soft" beside a forest, the elastic net and a cumulative link model.

nominal <- list(
  alzheimer = table_of("ad_data", "modeldata", "Class"),
  attrition = table_of("attrition", "modeldata", "Attrition"),
  churn = table_of("mlc_churn", "modeldata", "churn"),
  credit = table_of("credit_data", "modeldata", "Status"),
  glass = table_of("Glass", "mlbench", "Type"),
  pima = table_of("PimaIndiansDiabetes2", "mlbench", "diabetes"),
  # These played no part in the choice of the defaults.
  biopsy = table_of("biopsy", "MASS", "class", "ID"),
  birth_weight = table_of("birthwt", "MASS", "low", "bwt"),
  cells = table_of("cells", "modeldata", "class", "case"),
  scat = table_of("scat", "modeldata", "Species"),
  stackoverflow = table_of("stackoverflow", "modeldata", "Remote"),
  telecom = table_of("wa_churn", "modeldata", "churn")
)
ordinal <- list(
  boston = in_bins(MASS::Boston, "medv", 10),
  concrete = in_bins(package_data("concrete", "modeldata"), "compressive_strength", 8),
  cpus = in_bins(MASS::cpus[2:8], "perf", 5),
  homes = in_bins(package_data("Sacramento", "modeldata")[-(1:2)], "price", 6),
  quakes = in_bins(quakes, "mag", 5)
)

indicators <- function(x) stats::model.matrix(~., x)[, -1]

# Each learner gives the test rows' probabilities.
learners <- list(
  auto = function(train, x, test, new) predict(lvq(y ~ ., train, method = "auto"), test, "prob"),
  soft = function(train, x, test, new) {
    fit <- lvq(y ~ ., train, method = "soft")
    predict(fit, test, "prob")
  },
  ranger = function(train, x, test, new) {
    y <- factor(train$y, ordered = FALSE)
    fit <- ranger::ranger(x = x, y = y, probability = TRUE, num.threads = 1)
    predict(fit, new)$predictions
  },
  glmnet = function(train, x, test, new) {
    fit <- glmnet::cv.glmnet(
      indicators(x), train$y, family = "multinomial", alpha = 0.5, nfolds = 5
    )
    predict(fit, indicators(new), s = "lambda.min", type = "response")[, , 1]
  },
  clm = function(train, x, test, new) {
    fit <- ordinal::clm(y ~ ., data = cbind(droplevels(x), y = train$y))
    predict(fit, new)$fit
  }
)

scores <- function(train, test, chosen) {
  x <- filled(train, train)
  new <- filled(test, train)
  unlist(lapply(learners[chosen], function(learner) {
    prob <- suppressWarnings(learner(train, x, test, new))
    truth <- as.integer(test$y)
    error <- if (is.ordered(test$y)) {
      abs(1 + colSums(apply(prob, 1, cumsum) < 0.5) - truth)
    } else {
      max.col(prob, "first") != truth
    }
    loss <- -log(pmax(prob[cbind(seq_along(truth), truth)], 1e-4))
    c(error = mean(error), loss = mean(loss))
  }))
}

report <- function(title, tasks, chosen) {
  table <- t(sapply(tasks, function(data) {
    over_splits(data, function(...) scores(..., chosen), min(0.7 * nrow(data), 1500), splits = 5)
  }))
  table <- table[, order(sub(".*[.]", "", colnames(table)))]
  show_table(title, round(rbind(table, mean = colMeans(table)), 3))
}

report("Test error and log loss", nominal, c("auto", "soft", "ranger", "glmnet"))
report("Mean absolute rank error and log loss", ordinal, c("auto", "soft", "ranger", "clm"))
