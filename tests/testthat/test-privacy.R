# Every name and number here is a mark that could be found in the bytes of whatever holds it.
marked_rows <- function(rows = 120) {
  data <- taught(rows, 4)
  data$name <- paste0(ifelse(runif(rows) < 0.3 * as.integer(data$y), "Dr", "Mr"), " MARK", 1:rows)
  transform(data, tag = factor(name), number = 7e8 + sample(1e6, rows), ward = gl(12, 1, rows))
}

has_bytes <- function(object, bytes) length(grepRaw(bytes, serialize(object, NULL), fixed = TRUE))

# How many of some numbers an object holds. A fit has a few of each column, as ranges and quartiles.
numbers_in <- function(object, numbers) {
  bytes <- serialize(object, NULL)
  found <- function(x) length(grepRaw(writeBin(x, raw(), endian = "big"), bytes, fixed = TRUE))
  sum(vapply(numbers, found, 1))
}

# `variables` is how many of the described ones take the values of x1.
expect_private <- function(object, data, variables = 1) {
  expect_equal(has_bytes(object, "MARK"), 0)
  expect_equal(numbers_in(object, data$number), 0)
  expect_equal(numbers_in(object, data$p), 0)
  expect_lt(numbers_in(object, data$x1), 10 + 20 * variables)
}

test_that("no term leaves its text, its codes or the table that it names in a fit", {
  set.seed(1)
  train <- marked_rows()
  centred <- function(x) {
    middle <- mean(train$x1)
    x - middle
  }
  formulas <- c(
    y ~ x1 + grepl("Dr", name), y ~ x1 + grepl("Dr", tag), y ~ x1 + substr(name, 1, 2),
    y ~ I(x1 * startsWith(as.character(tag), "Dr")), y ~ x1 + I(number %% 2),
    y ~ I(x1 - mean(train$x1)), y ~ I(x1 - with(train, mean(p))), y ~ centred(x1),
    y ~ x1 | I(p / sd(train$p)) + nchar(name), I(p > median(train$p)) ~ x1, factor(train$y) ~ x1,
    y ~ . - name - tag - number - p
  )
  for (formula in formulas) {
    for (method in c("auto", "gmlvq")) {
      fit <- suppressWarnings(lvq(formula, train, method = method))
      expect_private(fit, train, 1 + "startsWith" %in% all.names(formula))
      expect_false(anyNA(predict(fit, marked_rows(200))))
    }
  }
  middle <- mean(train$x1)
  expect_same_fit(gmlvq(y ~ centred(x1), train), train, gmlvq(y ~ I(x1 - middle), train), train)
})

test_that("what cannot predict without identifiers or rows is refused", {
  set.seed(2)
  train <- marked_rows()
  scores <- setNames(c(0, train$p), c("", train$name))
  cases <- train[1:8, ]
  expect_refusal(lvq(y ~ x1 + scores[name], train), "`scores`")
  expect_refusal(lvq(y ~ ecdf(train$x1)(x1), train), "`train`")
  expect_refusal(lvq(y ~ I(x1 - cases[1 + (x1 > 0), "p"]), train), "`cases`")
  some <- train$name[1:9]
  formulas <- c(y ~ x1 + tag, y ~ factor(name), y ~ as.integer(tag), y ~ I(name %in% some))
  for (formula in formulas) expect_refusal(lvq(formula, train), "identifiers")
  expect_refusal(lvq_resample(y ~ x1 | tag, train), "`tag`")
})

test_that("every result that holds a fit, its JSON and its SQL are as private", {
  skip_on_cran()
  set.seed(3)
  train <- marked_rows()
  formula <- y ~ I(x1 - mean(train$x1)) + x2 + grepl("Dr", name) | I(p / sd(train$p))
  grid <- list(transfer = list(transfer_auto(groups = ward, folds = 2)), method = "gmlvq")
  results <- list(
    lvq_tune(formula, train, grid = grid, splits = 2),
    do.call(
      lvq_tune, list(formula, train, grid = grid, splits = train$ward, weights = train$number)
    ),
    eval(bquote(lvq(formula, .(train)[1:100, ], groups = .(train$name)[1:100]))),
    gmlvq_select(formula, train, sizes = 3, splits = splits_kfold(2, groups = name)),
    privileged_metric(formula, train, transfer = "fusion"), gmlvq_effects(formula, train),
    summary(lvq(formula, train)), lvq(formula, train[1:60, ], start = lvq(formula, train)),
    gmlvq_resample(formula, train, splits = 2)
  )
  for (result in results) expect_private(result, train)
  skip_if_not_installed("jsonlite")
  skip_if_not_installed("RSQLite")
  fit <- lvq(y ~ I(x1 - mean(train$x1)) + x2 | nchar(name), train)
  con <- withr::local_db_connection(DBI::dbConnect(RSQLite::SQLite()))
  texts <- c(readLines(lvq_export(fit, withr::local_tempfile())), lvq_sql(fit, con))
  expect_false(any(grepl("MARK", texts)))
})

test_that("a term that stands in for its text is described, contrasted and drawn", {
  set.seed(4)
  train <- marked_rows(300)
  term <- "grepl(\"Dr\", name)"
  found <- lvq_effects(y ~ x1 + grepl("Dr", name), train, method = "gmlvq")
  fit <- found$model
  long <- tidy(subgroups(fit))
  is_doctor <- grepl("Dr", train$name)
  expect_equal(
    long$mean[long$variable == term], unname(c(tapply(is_doctor, train$y, mean), mean(is_doctor)))
  )
  risk <- function(title) mean(predict(fit, transform(train, name = title), "prob")[, "b"])
  own <- found$in_model[found$effects$term == term & found$effects$class == "b"]
  expect_equal(own, risk("Dr") - risk("Mr"))
  drawn <- ggplot2::autoplot(fit, "effects", train[1:50, ], terms = term)$data
  expect_equal(
    drawn$mean[2], mean(predict(fit, transform(train[1:50, ], name = "Dr"), "prob")[, 2])
  )
  expect_setequal(ggplot2::autoplot(fit, "effects")$data$input, c("x1", term))
  expect_equal(counterfactuals(fit, train[1, ])$name, train$name[1])
})

test_that("no subgroup, class mean or starting value is the record of a few rows", {
  set.seed(5)
  data <- blobs(93, 3, classes = 2, gap = 2)
  data[1:2, 1:3] <- 9 * named_matrix(2, 3)
  data$y <- factor(replace(as.character(data$y), 93, "lone"))
  standardised <- function(fit) core_matrix(prediction_rows(fit, data)$x)
  for (method in c("auto", "soft", "gmlvq")) {
    fit <- suppressMessages(lvq(y ~ ., data, method = method, prototypes = 6))
    found <- subgroups(fit)
    is_lone <- found$.class == "lone"
    expect_equal(sum(found$.rows), 93)
    expect_true(all(found$.rows[!is_lone] == 0 | found$.rows[!is_lone] >= 5))
    expect_equal(is.na(found$x1), found$.rows < 5)
    expect_output(print(found), "Too few to describe")
    expect_true(all(is.na(summary(fit)$class_means[3, -1])))
    if (method == "auto") {
      expect_equal(is.na(prototypes(fit)$x1), found$.rows < 5)
      next
    }
    is_row <- function(points) {
      apply(points, 2, function(point) min(colSums((t(standardised(fit)) - point)^2)) < 1e-12)
    }
    # A named method may leave a prototype on a row, as ?lvq says.
    allowed <- is_row(fit$model$prototypes)
    expect_false(any(is_row(fit$resume$anchor$prototypes) & !allowed))
  }
  repeated <- gmlvq(y ~ ., data[c(1:92, rep(93, 20)), ])
  expect_true(is.na(subgroups(repeated)$x1[3]))
})

test_that("a function that calls itself is kept, without its source file", {
  code <- "halved <- function(x, times) if (times) halved(x / 2, times - 1) else x # MARK"
  eval(parse(text = code, keep.source = TRUE))
  fit <- gmlvq(Species ~ halved(Petal.Length, 6), iris)
  expect_equal(has_bytes(fit, "MARK"), 0)
  expect_same_fit(fit, iris, gmlvq(Species ~ Petal.Length, iris), iris)
})
