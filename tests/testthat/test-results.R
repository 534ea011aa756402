saved_classes <- function() {
  files <- list.files(test_path("fixtures"), "^classes-.*rds$", full.names = TRUE)
  unlist(lapply(files, readRDS), recursive = FALSE)
}

test_that("the earliest saved results still open", {
  files <- test_path("fixtures", c("results-1.rds", "results-2.rds"))
  saved <- unlist(lapply(files, readRDS), recursive = FALSE)
  withr::local_pdf(NULL)
  for (result in saved) {
    expect_output(print(result))
    expect_silent(plot(result))
    expect_equal(nrow(glance(result)), 1)
  }
  expect_equal(tidy(saved$resample)$estimate[1:4], saved$resample$measures$estimate)
  expect_silent(plot(saved$resample, "roc"))
  expect_length(predict(saved$tune, iris), 150)
  expect_refusal(update(saved$tune), "`fit`")
})

test_that("a saved result of every class prints, plots and gives the figures that it gave", {
  withr::local_pdf(NULL)
  for (case in saved_classes()) {
    expect_output(print(case$result))
    expect_silent(plot(case$result))
    # Earlier releases gave a resampled slope an interval, which was wrong, and counted refits.
    if (inherits(case$result, "lvq_resample")) {
      case$tidy[case$tidy$measure == "calibration_slope", c("lower", "upper")] <- NA
    }
    expect_equal(tidy(case$result), case$tidy)
    expect_equal(glance(case$result), case$glance[names(case$glance) != "refits"])
    if (!is.null(case$predictions)) expect_equal(predict(case$result, iris), case$predictions)
  }
})

# The generics for which a class has a method, also those of packages that are not loaded.
generics_of <- function(class) {
  methods <- parseNamespaceFile("lvq", dirname(getNamespaceInfo("lvq", "path")))$S3methods
  methods[methods[, 2] == class, c(1, 4), drop = FALSE]
}

fresh_results <- function() {
  two <- droplevels(iris[51:150, ])
  resample <- gmlvq_resample(Species ~ ., two, splits = 2)
  fit <- gmlvq(Species ~ ., two[c(TRUE, FALSE), ])
  list(
    resample, lvq_evaluate(fit, two[c(FALSE, TRUE), ]), lvq_compare(resample, resample),
    lvq_decision(resample, sensitivity = 0.9), gmlvq_importance(Species ~ ., two, splits = 2),
    gmlvq_gain(Species ~ . | Petal.Width, two, transfer = "fusion", splits = 2),
    gmlvq_learning_curve(Species ~ . | Petal.Width, two, sizes = 20, splits = 2),
    counterfactuals(fit, two[1:2, ]), subgroups(fit), gmlvq_effects(Species ~ Petal.Width, two),
    lvq_drift(fit, two),
    lvq_tune(Species ~ ., iris, grid = list(rank = 1:2), splits = 2),
    gmlvq_select(Species ~ ., iris, sizes = 2, splits = 2),
    privileged_metric(Species ~ . | Petal.Width, iris, transfer = "fusion")
  )
}

test_that("every class of result, new or saved, answers every generic of its kind", {
  skip_on_cran()
  skip_unless_installed()
  withr::local_pdf(NULL)
  set.seed(1)
  fresh <- fresh_results()
  expect_setequal(
    vapply(fresh, function(result) class(result)[1], ""),
    setdiff(names(result_parents), result_parents)
  )
  for (result in fresh) expect_s3_class(result, result_parents[[class(result)[1]]])
  generics <- generics_of("lvq")
  loaded <- is.na(generics[, 2]) | vapply(generics[, 2], requireNamespace, TRUE, quietly = TRUE)
  for (result in c(fresh, lapply(saved_classes(), `[[`, "result"))) {
    expect_output(print(result))
    expect_s3_class(plot(result), "ggplot")
    expect_s3_class(ggplot2::autoplot(result), "ggplot")
    expect_s3_class(tidy(result), "data.frame")
    expect_equal(nrow(glance(result)), 1)
    expect_refusal(fitted(result))
    expect_refusal(residuals(result))
    if (is.null(result[["fit"]])) {
      expect_refusal(coef(result), "not a model")
      next
    }
    for (i in which(loaded)) {
      home <- asNamespace(if (is.na(generics[i, 2])) "lvq" else generics[i, 2])
      method <- getS3method(generics[i, 1], class(result)[1], optional = TRUE, envir = home)
      expect_type(method, "closure")
    }
    for (read in list(coef, nobs, formula, summary, prototypes, relevances)) {
      expect_identical(read(result), read(result$fit))
    }
    expect_identical(augment(result, iris)$.margin, augment(result$fit, iris)$.margin)
    expect_refusal(model.frame(result))
  }
})

test_that("update() makes a selection or a metric again", {
  set.seed(2)
  panel <- gmlvq_select(Species ~ ., iris, sizes = 1, splits = 2)
  expect_length(update(panel, sizes = 3)$terms, 3)
  expect_match(update(panel, . ~ . - Petal.Length - Petal.Width)$terms, "Sepal")
  metric <- privileged_metric(Species ~ . | Petal.Width, iris, transfer = "fusion")
  expect_equal(ncol(predict(update(metric, rank = 1), iris)), 1)
})

test_that("counterfactuals never show a record that no longer fits their rows", {
  skip_if_not_installed("dplyr")
  found <- counterfactuals(gmlvq(Species ~ ., iris), iris[c(1, 60, 110), ])
  verbs <- list(
    dplyr::slice(found, 3), dplyr::arrange(found, 3:1), dplyr::filter(found, 1:3 > 1),
    dplyr::mutate(found, Petal.Width = 0), dplyr::bind_rows(found, found), dplyr::select(found, 1)
  )
  for (result in verbs) {
    expect_identical(class(result), "data.frame")
    expect_null(attr(result, "changes"))
  }
  edited <- found
  edited$id <- 1:3
  expect_identical(tidy(edited), tidy(found))
  edited$Petal.Width <- 0
  for (result in list(edited, rbind(found, found), dplyr::rename(found, length = 1))) {
    expect_output(print(result), "Sepal.Width Petal.Length")
    if (inherits(result, "lvq_counterfactuals")) expect_refusal(tidy(result), "edited")
  }
})
