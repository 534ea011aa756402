# The tests that every database must pass.

# Some drivers round what they write, so the rows go in as literals.
write_exactly <- function(con, data) {
  type_of <- function(x) {
    switch(class(x)[1],
      logical = "BOOLEAN", integer = "INTEGER", numeric = "DOUBLE PRECISION", Date = "DATE",
      POSIXct = "TIMESTAMP", "TEXT"
    )
  }
  types <- vapply(data, type_of, "")
  is_text <- types %in% c("TEXT", "DATE", "TIMESTAMP")
  literals <- Map(function(x, text) {
    if (text) {
      return(as.character(DBI::dbQuoteString(con, as.character(x))))
    }
    replace(if (is.double(x)) sprintf("%.17e", x) else as.character(x), is.na(x), "NULL")
  }, data, is_text)
  columns <- toString(paste(DBI::dbQuoteIdentifier(con, names(data)), types))
  DBI::dbExecute(con, "DROP TABLE IF EXISTS t")
  DBI::dbExecute(con, paste0("CREATE TABLE t (", columns, ")"))
  rows <- paste0("(", do.call(paste, c(unname(literals), sep = ", ")), ")", collapse = ", ")
  DBI::dbExecute(con, paste("INSERT INTO t VALUES", rows))
}

sql_predictions <- function(con, fit, data, ...) {
  write_exactly(con, cbind(data, row_key = seq_len(nrow(data))))
  sql <- lvq_sql(fit, con, ...)
  columns <- paste(sql, "AS", DBI::dbQuoteIdentifier(con, names(sql)), collapse = ", ")
  DBI::dbGetQuery(con, paste("SELECT", columns, "FROM t ORDER BY row_key"))
}

expect_sql <- function(con, fit, data, ...) {
  found <- expect_silent(sql_predictions(con, fit, data, ...))
  suppressWarnings(expect_predictions(found[[1]], as.matrix(found[-1]), fit, data, ...))
  invisible(found)
}

test_database <- function(name, con) {
  test_predictions(name, con)
  test_every_row(name, con)
  test_awkward_columns(name, con)
}

test_every_row <- function(name, con) {
  test_that(paste(name, "imputes as a linear model does, and takes a long factor's new level"), {
    set.seed(8)
    data <- transform(hostile(), town = sample(letters, 120, TRUE))
    data$x2[data$y == data$y[1] & runif(120) < 0.7] <- NA
    rows <- data[1:20, ]
    for (column in c("x1", "x3", "site", "town")) rows[[column]][sample(20, 5)] <- NA
    rows$town[1:2] <- "new"
    rows <- rows[!is.na(rows$x1) | !is.na(rows$site), ]
    formula <- y ~ x1 + x2 + x3 + site + town
    expect_sql(con, lvq(formula, data), rows)
    expect_sql(con, gmlvq(formula, data), rows)
    expect_sql(con, lvq(formula, data, control = list(diagonal = TRUE)), rows)
    expect_sql(con, lvq(y ~ x1 * site + x2, data, method = "soft"), rows)
  })

  test_that(paste(name, "uses the privileged values that a row has"), {
    set.seed(10)
    for (method in c("auto", "gmlvq")) {
      data <- with_tests(400, if (method == "auto") 0 else c(-1, 1))
      data$assay[1:40] <- NA
      fit <- lvq(y ~ a + site | abs(assay + 9) + scan, data, method = method)
      rows <- transform(data[31:50, ], scan = replace(scan, c(1:4, 15), NA))
      expect_sql(con, fit, rows, privileged = TRUE)
    }
  })

  test_that(paste(name, "reads dates and times, and gives an additive model's points"), {
    set.seed(9)
    data <- hostile()[c("x1", "site", "y")]
    data$day <- as.Date("2020-01-01") + round(9 * data$x1 + rnorm(120))
    data$time <- as.POSIXct("2021-06-01", "UTC") + round(1e4 * data$x1 + rnorm(120, sd = 1e4))
    data[1:2, c("x1", "day")] <- NA
    data$y <- data$y == data$y[1]
    fit <- lvq(y ~ ., data, interactions = FALSE)
    expect_sql(con, fit, data)
    found <- sql_predictions(con, fit, data, contributions = TRUE)[-(1:3)]
    parts <- predict(fit, data, "contributions", axis = c("FALSE", "TRUE"))
    expect_named(found, paste0(".contribution_", colnames(parts)))
    expect_equal(c(as.matrix(found)), c(parts), tolerance = 1e-9)
    expect_refusal(lvq_sql(gmlvq(y ~ x1, data), con, contributions = TRUE), "additive")
  })
}

test_predictions <- function(name, con) {
  test_that(paste(name, "reproduces every kind of fit, and text stays text"), {
    set.seed(2)
    data <- hostile()
    fits <- exported_fits(data)
    for (fit in fits) {
      found <- expect_sql(con, fit, data[1:40, ])
      expect_named(found, paste0(".pred_", c("class", levels(predict(fit, data)))))
    }
    for (decision in c("median", "mode")) expect_sql(con, fits[[2]], data, decision = decision)
  })

  test_that(paste(name, "scores missing values under shapes, but not what it cannot read"), {
    set.seed(7)
    data <- hostile()
    data$site <- factor(data$site, c(unique(data$site), "unused"))
    for (column in c("x1", "site", "k")) data[[column]][sample(120, 20)] <- NA
    fit <- lvq(y ~ x1 + x2 + site + factor(k), data, control = list(local = "class"))
    data$site[1] <- "unused"
    data$x2[2:3] <- c(1e9, NA)
    expect_sql(con, fit, data[1:40, ])
    rows <- data.frame(x1 = c("n/a", 1, 1, NA, 1), x2 = NA_real_, site = c(NA, "new", NA, NA, ""))
    rows$k <- c(2L, 2L, 3L, NA, NA)
    expect_equal(unname(rowMeans(is.na(sql_predictions(con, fit, rows)))), c(1, 1, 1, 1, 0))
  })

  test_that(paste(name, "gives NULL for what has no answer, and no error far from the data"), {
    set.seed(3)
    data <- hostile()
    rows <- data[1:6, c("x1", "x2", "site", "k")]
    rows$x1 <- c(NA, "n/a", 1, 1, 1, "1000000")
    rows$site[3] <- "new"
    rows$k[4:5] <- c(0, -1)
    for (response in c("y", "rank")) {
      for (method in c("gmlvq", "mrslvq")) {
        fit <- lvq(reformulate(c("x1", "site", "log(k)"), response), data, method = method)
        lacking <- rowMeans(is.na(sql_predictions(con, fit, rows)))
        expect_equal(unname(lacking), c(0, 1, 1, 1, 0, 0))
      }
    }
    huge <- data.frame(x1 = c(1e99, 1e300, 1e80, 1), x2 = c(1e99, 1, 1e-300, 0))
    fit <- gmlvq(y ~ x1:x2 + I(x1^5) + I(x1 / x2) + I(x1 * x1 * x1 * x1), data)
    expect_true(all(is.na(sql_predictions(con, fit, huge))))
  })
}

test_awkward_columns <- function(name, con) {
  test_that(paste(name, "reads logical columns, however they are stored"), {
    set.seed(4)
    data <- blobs(60, gap = 1)
    data$high <- data$x1 + rnorm(60) > 2
    for (formula in c(y ~ x2 + high, y ~ x2 * factor(high), y ~ I(high * x1))) {
      fit <- gmlvq(formula, data)
      found <- expect_sql(con, fit, data)
      expect_equal(sql_predictions(con, fit, replace(data, "high", list(data$high + 0L))), found)
    }
  })

  test_that(paste(name, "takes columns that are named like the aliases, in any case"), {
    set.seed(5)
    names <- c("V1", "v2", "I2", "i1", "II1", "X1", "Z2", "y1", "D1", "g1", "P1", "low", "S", "v")
    names <- c(names, "ok", "slot", "place", "k", "c1")
    data <- stats::setNames(blobs(60, length(names), gap = 2), c(names, "class"))
    for (method in c("gmlvq", "rslvq", "auto")) {
      expect_sql(con, lvq(class ~ ., data, method = method), data)
    }
    expect_sql(con, gmlvq(class ~ v2 + V1, data, curves = TRUE), data)
  })

  test_that(paste(name, "takes values whose products underflow"), {
    set.seed(6)
    # A centre of exactly 0 leaves a tiny value tiny.
    data <- data.frame(a = -10:10, b = c(1:10, 0, -1:-10), p = runif(21), y = -10:10 > 1)
    tiny <- data.frame(a = c(1e-200, 1e-320, -1e-170), b = c(1e-200, 3, 1e-160), p = 1e-250)
    formulas <- c(y ~ a * b, y ~ I(a^2) + I(a * b / 1e99) + b, y ~ log(p) + exp(a) + I(a > 0))
    for (formula in formulas) {
      for (method in c("gmlvq", "grlvq", "mrslvq", "auto")) {
        for (scale in list(NULL, "robust")) {
          expect_sql(con, lvq(formula, data, method = method, scale = scale), tiny)
        }
      }
    }
  })
}
