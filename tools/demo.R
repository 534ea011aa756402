# Installs lvq and runs the README's examples: Rscript tools/demo.R

source("tools/setup.R")
install_lvq(extra = "survival")

readme <- readLines("README.md", encoding = "UTF-8")
fences <- matrix(grep("^```", readme), 2)
blocks <- fences[, readme[fences[1, ]] == "```r", drop = FALSE]
code <- readme[unlist(Map(seq, blocks[1, ] + 1, blocks[2, ] - 1))]
picture <- tempfile("lvq-", dirname(tempdir()), ".png")
grDevices::png(picture, 6.5, 4.2, "in", res = 110)
source(exprs = parse(text = code), echo = TRUE, max.deparse.length = Inf)
invisible(grDevices::dev.off())
cat("\nThe plot is in ", picture, "\n", sep = "")
