test_that("the fits saved by every release open, and predict as they did", {
  files <- list.files(test_path("fixtures"), "^format-.*rds$", full.names = TRUE)
  expect_true(all(paste0("format-", seq_len(current_format), ".rds") %in% basename(files)))
  for (case in unlist(lapply(files, readRDS), recursive = FALSE)) {
    for (type in names(case$predictions)) {
      found <- suppressMessages(predict(case$fit, case$newdata, type))
      expect_equal(found, case$predictions[[type]], tolerance = 1e-9)
    }
    expect_equal(prototypes(case$fit), case$prototypes)
    expect_output(print(summary(case$fit)), "Prototypes")
  }
})

test_that("a saved fit predicts the same in a new process", {
  skip_if_not_installed("callr")
  skip_unless_installed()
  fit <- local({
    halve <- function(x) x / 2
    gmlvq(Species ~ halve(Sepal.Length) + poly(Petal.Width, 2), iris)
  })
  path <- withr::local_tempfile()
  saveRDS(fit, path)
  found <- callr::r(function(path) {
    loadNamespace("lvq")
    stats::predict(readRDS(path), iris, "prob")
  }, list(path))
  expect_equal(found, predict(fit, iris, "prob"), tolerance = 1e-12)
})

test_that("a fit holds neither its rows nor its caller's data", {
  size <- function(rows) {
    data <- cbind(taught(rows, 4), id = seq_len(rows) %% 9)
    shift <- function(x) x + 1
    fits <- list(
      gmlvq(y ~ shift(x1) + x2 | p, data, transfer = transfer_auto(id, 2), weights = rep(1, rows)),
      do.call(gmlvq, list(y ~ . - p, data, privileged = data["p"], transfer = "fusion"))
    )
    length(serialize(fits, NULL))
  }
  set.seed(1)
  expect_lt(size(3000), size(100) + 5000)
})

test_that("a damaged fit, or one of a later format, is refused", {
  fit <- gmlvq(Species ~ ., iris, prototypes = 2)
  expect_refusal(predict(replace(fit, "format", 99L), iris), "later version")
  expect_refusal(prototypes(list()), "`fit`")
  parts <- list(
    "format", "model", "link", c("model", "prototypes"), c("model", "class"), c("model", "omega"),
    c("model", "metric"), c("model", "form"), c("scaler", "center"), c("scaler", "scale"),
    c("scaler", "active"), c("scaler", "gaps", "loadings"), c("link", "parameters"),
    c("design", "columns"), c("design", "variables"), c("design", "needs"), c("response", "levels")
  )
  spoil <- list(
    function(x) NULL, function(x) x[-1], function(x) "text", function(x) replace(x, 1, NA)
  )
  for (part in parts) {
    for (change in spoil) {
      damaged <- fit
      damaged[[part]] <- change(fit[[part]])
      expect_refusal(predict(damaged, iris), "damaged")
    }
  }
})

# Every path into a list, but not into data frames' rows, calls or environments.
paths_in <- function(value, path = integer()) {
  inner <- if (is.list(value)) {
    unlist(lapply(seq_along(value), function(i) paths_in(value[[i]], c(path, i))), FALSE)
  }
  c(list(path)[length(path) > 0], inner)
}

spoilers <- list(
  deleted = function(x) NULL, shortened = function(x) x[-1], text = function(x) "text",
  missing = function(x) replace(x, 1, NA), listed = function(x) list(1)
)

# "refused", "unharmed", or what else happened.
outcome_of_damage <- function(damaged, expected) {
  tryCatch(
    {
      found <- predict(damaged, flowers, "prob")
      if (identical(found, expected)) "unharmed" else "changed silently"
    },
    lvq_error = function(error) "refused", condition = conditionMessage
  )
}

test_that("no single damage gives R's own error or another prediction", {
  skip_on_cran()
  set.seed(1)
  formula <- Species ~ log(Petal.Length) + Sepal.Width + site + size + seen | assay
  fits <- list(
    gmlvq(formula, flowers, transfer = transfer_auto(folds = 2), rank = 2),
    fit_pinned(pinned_cases()$band), fit_pinned(pinned_cases()$thresholds),
    fit_pinned(pinned_cases()$soft), lvq(Species ~ Petal.Length + site, flowers),
    gmlvq(Species ~ Petal.Length + site, flowers, control = lvq_control(diagonal = TRUE)),
    readRDS(test_path("fixtures", "format-1.rds"))$auto$fit
  )
  for (fit in fits) {
    expected <- predict(fit, flowers, "prob")
    outcomes <- unlist(lapply(paths_in(unclass(fit)), function(path) {
      vapply(spoilers, function(spoil) {
        damaged <- unclass(fit)
        try(damaged[[path]] <- suppressWarnings(spoil(damaged[[path]])), silent = TRUE)
        paste(outcome_of_damage(structure(damaged, class = "lvq"), expected), toString(path))
      }, "")
    }))
    expect_equal(grep("^(refused|unharmed)", outcomes, invert = TRUE, value = TRUE), outcomes[0])
  }
})

test_that("a factor that has lost its levels, or one of them, is refused", {
  fit <- gmlvq(Species ~ Sepal.Length + site + size, flowers)
  for (name in c("site", "size")) {
    for (spoil in spoilers[1:2]) {
      damaged <- fit
      damaged$design$kinds[[name]]$levels <- spoil(fit$design$kinds[[name]]$levels)
      expect_refusal(print(damaged), "damaged", "`design`")
    }
  }
})

test_that("a fit of the earlier default method is updated and continued by that method", {
  old <- readRDS(test_path("fixtures", "format-3-more.rds"))$default$fit
  expect_equal(update(old, evaluate = FALSE)$method, "gmlvq")
  expect_equal(glance(lvq(formula(old), flowers, start = old))$method, "gmlvq")
})

test_that("a saved summary and a saved row's contributions still print", {
  saved <- readRDS(test_path("fixtures", "prints-3.rds"))
  expect_output(print(saved$summary), "What sets\\s+each\\s+apart")
  expect_output(print(saved$contributions), "Most like")
})

test_that("a saved fit uses privileged values as it did", {
  case <- readRDS(test_path("fixtures", "format-4.rds"))$informed
  found <- predict(case$fit, case$newdata, "prob", privileged = TRUE)
  expect_equal(cbind(found, predict(case$fit, case$newdata, "test_value")), case$tested)
  case$fit$informed$parts[[1]]$model$shapes$starts[2] <- 999L
  expect_refusal(predict(case$fit, case$newdata, privileged = TRUE), "damaged")
})
