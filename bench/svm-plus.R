# Privileged columns: lvq's transfers against SVM+.

install_missing(c(AppliedPredictiveModeling = "1.1"))
source("bench/svm.R", local = TRUE)

lvq_error <- function(train, test, ..., method = "gmlvq") {
  fit <- lvq(train$x, train$y, privileged = train$privileged, ..., method = method)
  mean(predict(fit, test$x) != test$y)
}

by_method <- function(train, test) {
  own <- sapply(c("gmlvq", "soft", "auto"), function(method) {
    sapply(c("none", "auto"), function(transfer) {
      lvq_error(train, test, method = method, transfer = transfer)
    })
  })
  names <- paste0(rep(colnames(own), each = 2), c("", "_taught"))
  c(stats::setNames(c(own), names), svm_errors(train, test))
}

two_sides <- function(x, privileged, y) {
  data <- data.frame(y = factor(y))
  data$x <- as.matrix(x)
  data$privileged <- as.matrix(privileged)
  data[stats::complete.cases(data), ]
}

# The privileged column is the score whose sign, with noise, is the label.
scored <- function(rows) {
  x <- matrix(stats::rnorm(rows * 30), rows)
  score <- drop(x %*% stats::rnorm(30)) / sqrt(30)
  two_sides(x, score, score + stats::rnorm(rows, sd = 0.3) > 0)
}

pbc <- survival::pbc
pima <- rbind(MASS::Pima.tr, MASS::Pima.te)
meats <- package_data("meats", "modeldata")
sonar <- package_data("Sonar", "mlbench")
tasks <- list(
  simulated = scored(2000),
  pbc = two_sides(
    pbc[c("age", "ascites", "hepato", "spiders", "edema")],
    log(pbc[c("bili", "albumin", "copper")]), pbc$stage == 4
  ),
  pima = two_sides(
    pima[c("npreg", "bp", "skin", "bmi", "age")], pima[c("glu", "ped")], pima$type == "Yes"
  ),
  meats = two_sides(meats[seq(1, 100, 5)], meats[c("water", "protein")], meats$fat > 20),
  sonar = two_sides(sonar[seq(1, 59, 2)], sonar[seq(2, 60, 2)], sonar$Class == "M")
)
show_table(
  "Test error with 80 training rows", round(t(sapply(tasks, over_splits, by_method, train = 80)), 3)
)

# The design of Fouad's thesis: the more relevant half of the columns is privileged.
by_transfer <- function(train, test) {
  ranked <- order(
    relevances(lvq(train$x, train$y, method = "gmlvq"), type = "metric"), decreasing = TRUE
  )
  hidden <- ranked[seq_len(length(ranked) %/% 2)]
  halves <- function(data) two_sides(data$x[, -hidden], data$x[, hidden], data$y)
  train <- halves(train)
  test <- halves(test)
  transfers <- list(
    gmlvq = "none", fusion_basis = transfer_fusion(use = "basis"),
    fusion_extended = transfer_fusion(use = "extended"), itml_basis = transfer_itml(use = "basis"),
    itml_extended = transfer_itml(use = "extended"), distil = "distil"
  )
  c(
    vapply(transfers, function(transfer) lvq_error(train, test, transfer = transfer), 1),
    auto = lvq_error(train, test, method = "auto", transfer = "none"),
    auto_taught = lvq_error(train, test, method = "auto"), svm_errors(train, test)
  )
}

one_side <- function(x, y) data.frame(y = factor(y), x = I(as.matrix(x)))

indians <- package_data("PimaIndiansDiabetes", "mlbench")
abalone <- package_data("abalone", "AppliedPredictiveModeling")
tasks <- list(
  iris = one_side(iris[1:4], iris$Species),
  pima = one_side(indians[1:8], indians$diabetes),
  abalone = one_side(
    cbind(abalone[2:8], infant = abalone$Type == "I"), cut(abalone$Rings, c(0, 8, 10, Inf))
  )
)
show_table(
  "Test error with 80 training rows, and the more relevant half of the columns privileged",
  round(sapply(tasks, over_splits, by_transfer, train = 80), 3)
)

sizes <- c(`100` = 100, `300` = 300, `600` = 600)
show_table("Seconds for one fit, by rows", sapply(sizes, function(rows) {
  data <- scored(rows)
  fit <- function(transfer) {
    lvq(data$x, data$y, privileged = data$privileged, transfer = transfer, method = "gmlvq")
  }
  signs <- ifelse(data$y == "TRUE", 1, -1)
  correcting <- kernels$gaussian(data$privileged, data$privileged)
  c(
    regression = seconds(fit("regression"), 1), distil = seconds(fit("distil"), 1),
    svm_plus = seconds(svm_plus(kernels$linear(data$x, data$x), signs, correcting, 3, 1), 1)
  )
}))
