# Installs lvq and runs the README's examples: Rscript tools/demo.R

source("tools/setup.R")
install_lvq()
library(lvq)
set.seed(1)

cat("\nA car's drive, from its body, engine and fuel economy\n\n")
cars <- with(ggplot2::mpg, data.frame(
  drive = factor(drv, labels = c("four-wheel", "front", "rear")),
  body = class, litres = displ, highway_mpg = hwy, model
))
drive <- drive ~ body + litres + highway_mpg
print(subgroups(lvq(drive, cars, method = "auto", groups = model)))
cat("\nOn models of car that were held out\n")
held_out <- lvq_resample(drive, cars, method = "auto", groups = model)
print(subset(tidy(held_out), measure == "accuracy"), digits = 2, row.names = FALSE)

# survival comes with R, but a minimal installation may lack it.
if (requireNamespace("survival", quietly = TRUE)) {
  cat("\nThe stage of a liver disease from bedside signs, with laboratory values privileged\n\n")
  pbc <- transform(survival::pbc, stage = ordered(stage))
  staging <- stage ~ age + ascites + hepato + spiders + edema | log(bili) + albumin + copper
  fit <- lvq(staging, pbc, method = "auto")
  print(fit)
  cat("\nThe probability of each stage for a new patient, who has no laboratory values\n")
  patient <- data.frame(age = 55, ascites = 0, hepato = 1, spiders = 1, edema = 0)
  print(round(predict(fit, patient, type = "prob"), 2))
}
