# CONTRIBUTING.md describes the layers. Each may call only itself and those before it.
layers <- c(
  base = 1, core = 2, RcppExports.R = 2, input = 3, stream = 4, encode = 5, holdout = 5,
  component = 5, spec = 6, train = 7, transfer = 8, fit = 9, assess = 10, explain = 10, export = 10,
  api = 11, plot = 11, adapter = 11
)

# In a checkout, or in the copy that R CMD check unpacks.
source_path <- function(...) {
  roots <- c(test_path("..", ".."), test_path("..", "..", "00_pkg_src", "lvq"))
  root <- roots[dir.exists(file.path(roots, "src", "lvq"))]
  skip_if(!length(root), "the sources are not here")
  file.path(root[1], ...)
}

# A logical matrix: does the row's file use a name that the column's file defines?
file_calls <- function(paths) {
  skip_if_not_installed("codetools")
  code <- stats::setNames(lapply(paths, parse, keep.source = FALSE), basename(paths))
  defined <- lapply(code, function(file) {
    vapply(Filter(function(e) is_call_to(e, "<-"), file), function(e) deparse1(e[[2]]), "")
  })
  used <- lapply(code, function(file) {
    unlist(lapply(file, function(e) {
      codetools::findGlobals(as.function(list(if (is_call_to(e, "<-")) e[[3]] else e)))
    }))
  })
  calls <- sapply(defined, function(names) vapply(used, function(own) any(own %in% names), TRUE))
  `diag<-`(calls, FALSE)
}

on_cycles <- function(calls) {
  for (step in 1:8) calls <- calls | calls %*% calls > 0
  rownames(calls)[diag(calls)]
}

test_that("no file calls a later layer, and none lies on a cycle", {
  skip_on_cran()
  calls <- file_calls(list.files(source_path("R"), "[.]R$", full.names = TRUE))
  layer <- layers[sub("-.*", "", rownames(calls))]
  expect_false(anyNA(layer))
  upward <- which(calls & outer(layer, layer, "<"), arr.ind = TRUE)
  expect_equal(paste(rownames(calls)[upward[, 1]], rownames(calls)[upward[, 2]]), character())
  expect_equal(on_cycles(calls), character())
})

test_that("the call graph shows a planted cycle", {
  paths <- file.path(withr::local_tempdir(), c("a.R", "b.R", "c.R"))
  code <- c("f <- function() g()", "g <- function() Map(f)", "h <- function(g) f(g)")
  Map(writeLines, code, paths)
  expect_equal(on_cycles(file_calls(paths)), c("a.R", "b.R"))
})

test_that("no folder of the core includes a later one, or anything of R's", {
  folders <- c(
    "kernels", "base", "data", "metrics", "rules", "model", "objective", "solvers", "heads",
    "transfer"
  )
  root <- source_path("src", "lvq")
  expect_setequal(list.files(root), folders)
  for (file in list.files(root, "[.](h|cpp)$", recursive = TRUE)) {
    includes <- grep("^#include", readLines(file.path(root, file)), value = TRUE)
    others <- sub('.*"[.][.]/([a-z]+)/.*', "\\1", grep('"[.][.]/', includes, value = TRUE))
    expect_true(all(match(others, folders) < match(dirname(file), folders)), label = file)
    expect_false(any(grepl("<R", includes)), label = file)
  }
})
