#' Name a recipe's privileged columns
#'
#' Under [lvq_model()], these columns then teach the model, and so do those that later steps make
#' from them, such as their indicators. A workflow no longer asks for them when it predicts: any
#' that are absent are supplied as `NA`, which the model never reads. Put the step first in the
#' recipe. Any other model takes them as ordinary predictors.
#'
#' @param recipe A recipe.
#' @param ... Column names, or selectors such as `starts_with()`: the privileged columns.
#' @param id A string that identifies the step.
#' @return The recipe, with the step added.
#' @examplesIf requireNamespace("recipes", quietly = TRUE)
#' recipe <- recipes::recipe(Species ~ ., iris) |>
#'   step_privileged(Petal.Length, Petal.Width) |>
#'   recipes::prep()
#' recipes::bake(recipe, iris[1:3, c("Sepal.Length", "Sepal.Width")])
#' @export
step_privileged <- function(recipe, ..., id = recipes::rand_id("privileged")) {
  rlang::check_installed("recipes")
  step <- recipes::step(
    subclass = "privileged",
    terms = rlang::enquos(...), blanks = NULL, role = NA, trained = FALSE, skip = FALSE, id = id
  )
  recipe <- recipes::add_step(recipe, step)
  class(recipe) <- union("lvq_recipe", class(recipe))
  recipe
}

# nolint start: object_name_linter. The linter cannot see these generics.

# A workflow reads the roles of a recipe's inputs to know what it must be given, and those of its
# outputs to know what the model gets. No step can change the first, so the recipe's own method
# does, once the steps have been trained.
#' @exportS3Method recipes::prep lvq_recipe
prep.lvq_recipe <- function(x, training = NULL, ...) {
  rows <- training %||% x$template
  x$var_info$role[x$var_info$role %in% "lvq_privileged"] <- "predictor"
  class(x) <- setdiff(class(x), "lvq_recipe")
  x <- recipes::prep(x, training, ...)
  class(x) <- c("lvq_recipe", class(x))
  steps <- Filter(function(step) inherits(step, "step_privileged"), x$steps)
  columns <- unlist(lapply(steps, function(step) names(step$blanks)))
  privileged <- x$var_info$variable %in% columns & x$var_info$role %in% "predictor"
  if (!any(privileged)) {
    return(x)
  }
  x$var_info$role[privileged] <- "lvq_privileged"
  x <- recipes::update_role_requirements(x, "lvq_privileged", bake = FALSE)
  with_marks(x, union(columns, derived_columns(x, rows, columns)))
}

# A workflow hands the model only the processed columns, so the mark must be on each of those. It
# would be lost from a factor whose levels the recipe sets again.
with_marks <- function(recipe, columns) {
  for (name in intersect(columns, names(recipe$template))) {
    attr(recipe$template[[name]], "lvq_privileged") <- TRUE
    recipe$levels[[name]]$factor <- NULL
  }
  recipe
}

# The new columns that change when the privileged ones are absent.
derived_columns <- function(recipe, rows, privileged) {
  made <- setdiff(recipe$term_info$variable, recipe$var_info$variable)
  # A recipe that is prepared again has only its processed rows.
  if (!length(made) || !all(recipe$var_info$variable %in% colnames(rows))) {
    return(marked_columns(rows))
  }
  rows <- as.data.frame(rows)
  baked <- function(rows) suppressWarnings(recipes::bake(recipe, rows))[made]
  made[!mapply(identical, baked(rows), baked(rows[setdiff(names(rows), privileged)]))]
}

#' @exportS3Method recipes::prep step_privileged
prep.step_privileged <- function(x, training, info = NULL, ...) {
  x$blanks <- training[NA_integer_, unname(recipes::recipes_eval_select(x$terms, training, info))]
  x$trained <- TRUE
  x
}

#' @exportS3Method recipes::bake step_privileged
bake.step_privileged <- function(object, new_data, ...) {
  for (name in setdiff(names(object$blanks), names(new_data))) {
    new_data[[name]] <- rep(object$blanks[[name]], nrow(new_data))
  }
  new_data
}

#' @exportS3Method generics::required_pkgs step_privileged
required_pkgs.step_privileged <- function(x, ...) "lvq"

# nolint end

#' @export
tidy.step_privileged <- function(x, ...) {
  terms <- as.character(if (x$trained) names(x$blanks) else recipes::sel2char(x$terms))
  data.frame(terms = terms, id = rep(x$id, length(terms)))
}

#' @export
print.step_privileged <- function(x, ...) {
  recipes::print_step(names(x$blanks), x$terms, x$trained, "Privileged columns ")
  invisible(x)
}
