clean <- gmlvq(Species ~ ., iris)
columns_of <- function(fit) colnames(coef(fit))

test_that("every way to give the data fits the same model", {
  fits <- list(
    iris |> gmlvq(Species ~ .), gmlvq(data = iris, formula = Species ~ .),
    gmlvq(iris, formula = Species ~ .),
    gmlvq(Species ~ ., data = iris), gmlvq(iris[1:4], iris$Species),
    gmlvq(as.matrix(iris[1:4]), iris[5]),
    with(iris, gmlvq(Species ~ Sepal.Length + Sepal.Width + Petal.Length + Petal.Width))
  )
  for (fit in fits) expect_identical(coef(fit), coef(clean))
})

test_that("every way to name privileged columns fits the same model", {
  petals <- c("Petal.Length", "Petal.Width")
  fit <- function(...) gmlvq(..., transfer = "fusion")
  expected <- coef(fit(Species ~ Sepal.Length + Sepal.Width | Petal.Length + Petal.Width, iris))
  fits <- list(
    fit(Species ~ (. | Petal.Length + Petal.Width), iris),
    fit(Species ~ Sepal.Length + Sepal.Width | ., iris),
    fit(Species ~ ., iris, privileged = petals),
    fit(Species ~ ., iris, privileged = ~ Petal.Length + Petal.Width),
    fit(iris[1:4], iris$Species, privileged = petals),
    fit(iris[1:2], iris$Species, privileged = as.matrix(iris[petals]))
  )
  for (other in fits) expect_identical(coef(other), expected)
})

test_that("transformations, interactions and matrix columns equal their hand-made columns", {
  data <- iris
  data$petal <- as.matrix(iris[3:4])
  data$long <- ifelse(iris$Sepal.Length > 5.8, "yes", "no")
  fit <- gmlvq(Species ~ log(Sepal.Length) + petal + Sepal.Width:long, data)
  by_hand <- with(
    data,
    cbind(log(Sepal.Length), petal, Sepal.Width * (long == "no"), Sepal.Width * (long == "yes"))
  )
  expect_same_fit(fit, data, gmlvq(by_hand, iris$Species), by_hand)
  expect_named(relevances(fit, by = "term"), c("log(Sepal.Length)", "petal", "Sepal.Width:long"))
  expect_equal(sum(relevances(fit)[2:3]), relevances(fit, by = "term")[["petal"]])
  data$petal <- data$petal[, 2:1]
  expect_same_fit(fit, data, gmlvq(by_hand, iris$Species), by_hand)
  expect_length(columns_of(gmlvq(Species ~ .^2 - Sepal.Length:Sepal.Width - 1, iris)), 9)
})

test_that("scale() and poly() keep what they took from the training rows", {
  degree <- 2
  shift <- function(x) x + 1
  fit <- gmlvq(
    Species ~ scale(Sepal.Length) + poly(Petal.Length, degree) + shift(Petal.Width), iris
  )
  expect_identical(predict(fit, iris[60, ], "prob"), predict(fit, iris, "prob")[60, , drop = FALSE])
  expect_equal(mean(predict(fit, iris) != iris$Species), fit$training$error)
})

test_that("a removed column loses no rows and is not needed later", {
  fit <- gmlvq(Species ~ . - id, cbind(iris, id = c(NA, 2:150)))
  expect_identical(predict(fit, iris, "prob"), predict(clean, iris, "prob"))
  expect_refusal(gmlvq(Species ~ . - Id, cbind(iris, id = 1:150)), "`Id`", "`id`")
})

test_that("weights and subset may use the columns, and a dot leaves the weights out", {
  data <- cbind(iris, w = rep(1:2, 75))
  rows <- which(iris$Sepal.Width > 2.5)
  expect_identical(
    coef(gmlvq(Species ~ ., data, weights = w, subset = Sepal.Width > 2.5)),
    coef(gmlvq(iris[rows, 1:4], iris$Species[rows], weights = data$w[rows]))
  )
  expect_equal(coef(gmlvq(Species ~ ., iris, weights = rep(1 / 150, 150))), coef(clean))
})

test_that("na.action is honoured", {
  data <- iris
  data[1:3, 1] <- NA
  data[4, 5] <- NA
  expect_equal(nobs(gmlvq(Species ~ ., data)), 149)
  expect_output(print(gmlvq(Species ~ ., data)), "1 row left out for\\s+having no response")
  expect_identical(
    coef(gmlvq(Species ~ ., data, na.action = na.omit)), coef(gmlvq(Species ~ ., iris[-(1:4), ]))
  )
  expect_refusal(
    gmlvq(Species ~ ., data, na.action = "na.fail"), "missing values", "`Sepal.Length`, `Species`"
  )
})

test_that("a formula with thousands of terms does not overflow the stack", {
  set.seed(1)
  data <- blobs(8, 3000, classes = 2)
  expect_length(relevances(gmlvq(reformulate(names(data)[1:3000], "y"), data)), 3000)
})

test_that("bad formulas are refused with the cause", {
  expect_refusal(gmlvq(~., iris), "response")
  expect_refusal(gmlvq(Species ~ Sepal.Width | Petal.Width | Petal.Length, iris), "nested bar")
  expect_refusal(gmlvq(Species ~ Sepal.Length + (Sepal.Width | Petal.Width), iris), "nested bar")
  expect_refusal(gmlvq(Species ~ . | ., iris), "dot")
  expect_refusal(gmlvq(Species ~ Species + Sepal.Width, iris), "`Species`", "among the predictors")
  expect_refusal(gmlvq(iris, iris$Species), "`Species`", "among the predictors")
  expect_refusal(gmlvq(iris[, 5] ~ ., iris), "`Species`", "among the predictors")
  expect_refusal(gmlvq(as.matrix(mtcars), factor(mtcars$am)), "`am`", "among the predictors")
  expect_refusal(gmlvq(Species ~ (. - nowhere)^2, iris), "`nowhere`")
  expect_refusal(gmlvq(Species ~ ., iris, weights = nowhere), "`weights`", "nowhere")
  expect_refusal(gmlvq(iris[2:4], as.character(iris$Sepal.Length)), "`cut()`")
  expect_refusal(gmlvq(Species ~ 1, iris), "no predictors")
  expect_refusal(gmlvq(Species ~ ., iris[0, ]), "no rows")
  expect_refusal(gmlvq(Species ~ Sepal.Widht, iris), "`Sepal.Widht`", "`Sepal.Width`")
  expect_refusal(gmlvq(Species ~ log(nowhere), iris), "nowhere")
  expect_refusal(gmlvq(class ~ ., iris), "`class`")
  expect_refusal(gmlvq(Species ~ ., iris, privileged = "nowhere"), "`nowhere`")
  expect_refusal(gmlvq(Species ~ . | Petal.Width, iris, privileged = "Petal.Length"), "both")
  expect_refusal(gmlvq(iris[1:2], iris$Species, privileged = iris[1:9, 3:4]), "9 rows")
  expect_refusal(gmlvq(iris[1:2], iris$Species[-1]), "149 values")
  expect_length(
    columns_of(gmlvq(Species ~ Petal.Width + I(Sepal.Width > 3 | Sepal.Length > 6), iris)), 2
  )
})

test_that("a column on both sides of the bar gets a warning", {
  expect_warning(
    gmlvq(Species ~ Sepal.Width + Petal.Width | Petal.Width, iris, transfer = "fusion"),
    "`Petal.Width`.*still need",
    class = "lvq_warning"
  )
  expect_warning(gmlvq(Species ~ ., iris, privileged = iris[4], transfer = "fusion"), "still need")
})

test_that("update() changes each side of the bar, and any argument", {
  fit <- gmlvq(Species ~ Sepal.Length + Sepal.Width | Petal.Length, iris, transfer = "fusion")
  changed <- function(fit, changes) deparse1(formula(update(fit, changes)))
  expect_equal(
    changed(fit, . ~ . - Sepal.Width | . + Petal.Width),
    "Species ~ Sepal.Length | Petal.Length + Petal.Width"
  )
  expect_equal(changed(fit, ~ . - Sepal.Width), "Species ~ Sepal.Length | Petal.Length")
  named <- gmlvq(Species ~ ., iris, privileged = "Petal.Length", transfer = "fusion")
  expect_equal(columns_of(update(named, . ~ . - Sepal.Width | . + Petal.Width)), "Sepal.Length")
  expect_equal(nrow(coef(update(clean, prototypes = 2))), 6)
  expect_equal(nobs(update(iris |> gmlvq(Species ~ .), data = iris[-1, ])), 149)
  expect_refusal(formula(gmlvq(iris[1:4], iris$Species)), "`x` and `y`")
})

test_that("update() asks again for what the call could not keep", {
  called <- do.call(gmlvq, list(Species ~ ., iris))
  expect_refusal(update(called, rank = 1), "`data`")
  expect_identical(coef(update(called, data = iris)), coef(called))
  wrapper <- function(...) gmlvq(Species ~ ., ...)
  expect_refusal(update(wrapper(data = iris[-1, ]), rank = 1), "`data`")
})

test_that("update() joins changes to a privileged formula, and refuses those to a table", {
  fit <- gmlvq(Species ~ Sepal.Width, iris, privileged = ~Petal.Width, transfer = "fusion")
  expect_equal(
    deparse1(formula(update(fit, . ~ . | . + Petal.Length))),
    "Species ~ Sepal.Width | Petal.Width + Petal.Length"
  )
  expect_refusal(update(update(fit, privileged = iris[3]), . ~ . | . + a), "`privileged`")
})

test_that("requests that make no model are refused with their cause", {
  expect_refusal(gmlvq(Species ~ Sepal.Width + 3, iris), "constant 3")
  expect_refusal(gmlvq(Species ~ . + offset(Sepal.Width), iris), "offset")
  expect_refusal(gmlvq(Species ~ Sepal.Width | 1, iris), "privileged side")
  expect_refusal(gmlvq(cbind(Species, Species) ~ ., iris), "one column")
  expect_refusal(gmlvq(Species ~ ., iris, data = iris), "mixture")
  expect_refusal(gmlvq(Species ~ ., iris, weights = numeric(150)), "No rows")
  expect_refusal(gmlvq(Species ~ ., transform(iris, Species = NA)), "`Species` is missing in every")
})

random_side <- function(depth) {
  if (depth == 0) {
    return(str2lang(sample(c("a", "b", "c", "d", ".", "log(a)", "I(b^2)", "`e f`"), 1)))
  }
  operator <- sample(c("+", "+", "+", "-", ":", "*", "/", "%in%", "^"), 1)
  left <- random_side(depth - 1)
  if (operator == "^") {
    return(call("^", call("(", left), 2))
  }
  right <- random_side(sample(depth, 1) - 1)
  str2lang(deparse1(call(operator, left, if (runif(1) < 0.3) call("(", right) else right)))
}

test_that("the parser finds the terms that terms() finds", {
  set.seed(1)
  data <- data.frame(a = 1, b = 1, c = 1, d = 1, `e f` = 1, y = 1, check.names = FALSE)
  keys <- function(terms) sort(vapply(terms, function(term) toString(sort(term)), ""))
  for (i in 1:500) {
    side <- random_side(sample(4, 1))
    uses <- attr(terms(as.formula(call("~", quote(y), side)), data = data), "factors")
    variables <- gsub("^`|`$", "", rownames(uses))
    expected <- lapply(seq_along(colnames(uses)), function(j) variables[uses[, j] > 0])
    found <- read_side(side_pieces(side), names(data)[1:5], baseenv())$terms
    expect_identical(keys(found), keys(expected), label = deparse1(side))
  }
})
