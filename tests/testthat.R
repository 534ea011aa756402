library(testthat)
library(lvq)

test_check("lvq")
