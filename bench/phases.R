# The risks of tested rows in a case-cohort study, judged on a cohort in which all were tested.

wilms <- with(survival::nwtco, data.frame(
  y = factor(rel), stage, age, local = factor(instit), central = factor(histol)
))
subcohort <- 0.17

risks <- function(train, test) {
  train$central[train$y == 0 & stats::runif(nrow(train)) > subcohort] <- NA
  fit <- lvq(y ~ local + stage + age | central, train)
  weights <- ifelse(train$y == 0, 1 / subcohort, 1)
  regression <- stats::glm(
    y ~ local + central + factor(stage) + splines::ns(age, 3), stats::quasibinomial, train, weights
  )
  data.frame(
    y = test$y == 1, untested = predict(fit, test, "prob")[, 2],
    tested = predict(fit, test, "prob", privileged = TRUE)[, 2],
    glm = predict(regression, test, "response")
  )
}

held <- do.call(rbind, replicate(20, simplify = FALSE, {
  test <- sample(nrow(wilms), 1000)
  risks(wilms[-test, ], wilms[test, ])
}))
show_table(sprintf("Held-out children, of whom %.3f relapsed", mean(held$y)), sapply(
  held[-1], function(risk) {
    c(
      `log loss` = -mean(log(ifelse(held$y, risk, 1 - risk))), `mean risk` = mean(risk),
      slope = stats::coef(stats::glm(held$y ~ stats::qlogis(risk), stats::binomial))[[2]]
    )
  }
))
