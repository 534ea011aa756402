# Each ordinal rule beside its nominal twin, and a cumulative link model.

housing <- MASS::housing[rep(seq_len(72), MASS::housing$Freq), 1:4]
signs <- c("stage", "age", "ascites", "hepato", "spiders", "edema", "bili", "albumin", "protime")
tasks <- list(
  boston = in_bins(MASS::Boston, "medv", 10),
  concrete = in_bins(package_data("concrete", "modeldata"), "compressive_strength", 8),
  cpus = in_bins(MASS::cpus[2:8], "perf", 5),
  housing = with_y(housing, "Sat"),
  pbc = with_y(transform(survival::pbc[signs], stage = ordered(stage)), "stage"),
  quakes = in_bins(quakes, "mag", 5)
)

variants <- list(
  mlvq = list(method = "mlvq", ordinal = FALSE), omlvq = list(method = "mlvq"),
  gmlvq = list(method = "gmlvq", ordinal = FALSE), thresholds = list(method = "gmlvq"),
  pairs = list(method = "gmlvq", ordinal = "pairs"),
  sums = list(method = "gmlvq", ordinal = "sums"), auto = list()
)

scores <- function(train, test) {
  mae <- function(ranks) mean(abs(as.integer(ranks) - as.integer(test$y)))
  link <- suppressWarnings(ordinal::clm(y ~ ., data = train))
  chances <- suppressWarnings(predict(link, test[names(test) != "y"])$fit)
  c(
    vapply(
      variants, function(options) mae(predict(do.call(lvq, c(list(y ~ ., train), options)), test)),
      1
    ),
    clm = mae(1 + colSums(apply(chances, 1, cumsum) < 0.5))
  )
}

table <- t(sapply(tasks, over_splits, scores))
show_table("Mean absolute rank error", round(rbind(table, mean = colMeans(table)), 3))
