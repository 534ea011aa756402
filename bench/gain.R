# How often lvq_gain() claims a gain, where there is none and where there is one.

claims <- function(privileged, transfer, tables) {
  mean(replicate(tables, {
    x <- matrix(stats::rnorm(120 * 30), 120)
    score <- rowSums(x[, 1:5]) / sqrt(5)
    y <- score + stats::rnorm(120, sd = 0.3) > 0
    lvq_gain(x, y, privileged = privileged(score, y), transfer = transfer, method = "gmlvq")$helped
  }))
}

kinds <- list(
  noise = function(score, y) matrix(stats::rnorm(3 * length(y)), ncol = 3),
  `noisy label` = function(score, y) cbind(y + stats::rnorm(length(y), sd = 0.3)),
  `true score` = function(score, y) cbind(score)
)
show_table("Share of 60 tables with a claimed gain", sapply(kinds, claims, "regression", 60))
