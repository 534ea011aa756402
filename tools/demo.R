# Installs lvq and runs its main job on real data: Rscript tools/demo.R

source("tools/setup.R")
install_lvq()
library(lvq)
set.seed(1)

held_out <- function(label, measure, ...) {
  measures <- lvq_resample(..., splits = splits_kfold(5, repeats = 2))$measures
  value <- measures$estimate[measures$measure == measure]
  if (measure == "accuracy") value <- 1 - value
  cat(sprintf("  %-44s %.3f\n", label, value))
}

cat("\nIris species from four measurements\n\n")
fit <- lvq(Species ~ ., iris)
print(fit)
print(prototypes(fit), digits = 3)
cat("\nHeld-out error rate\n")
held_out("GMLVQ", "accuracy", Species ~ ., iris)

# survival comes with R, but a minimal installation may lack it.
if (requireNamespace("survival", quietly = TRUE)) {
  cat("\nThe stage of a liver disease from bedside signs, with laboratory values privileged\n\n")
  pbc <- transform(survival::pbc, stage = ordered(stage))
  model <- stage ~ age + ascites + hepato + spiders + edema | log(bili) + albumin + copper
  print(lvq(model, pbc))
  cat("\nHeld-out mean absolute error, in stages\n")
  held_out("ignoring the order", "mae", model, pbc, ordinal = FALSE, transfer = "none")
  held_out("ordinal", "mae", model, pbc, transfer = "none")
  held_out("ordinal, with the privileged columns", "mae", model, pbc)
}
