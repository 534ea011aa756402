#' Let a recipe do without privileged columns at prediction
#'
#' A workflow demands every predictor of its recipe when it predicts. This step exempts the
#' privileged columns, and supplies any that are absent as `NA`, which the model never reads. Put it
#' first in the recipe, and name the same columns in `parsnip::set_engine()`.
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
  columns <- unname(
    recipes::recipes_eval_select(rlang::enquos(...), recipe$template, recipe$var_info)
  )
  if (!length(columns)) abort("argument", "`step_privileged()` needs at least one column.")
  # A role that baking does not require; the step hands the columns back as predictors.
  recipe <- recipes::update_role(recipe, !!!rlang::syms(columns), new_role = "privileged")
  recipe <- recipes::update_role_requirements(recipe, "privileged", bake = FALSE)
  step <- recipes::step(
    subclass = "privileged",
    columns = columns, blanks = NULL, role = "predictor", trained = FALSE, skip = FALSE, id = id
  )
  recipes::add_step(recipe, step)
}

# nolint start: object_name_linter. The linter cannot see these generics.

#' @exportS3Method recipes::prep step_privileged
prep.step_privileged <- function(x, training, info = NULL, ...) {
  x$blanks <- training[NA_integer_, x$columns]
  x$trained <- TRUE
  x
}

#' @exportS3Method recipes::bake step_privileged
bake.step_privileged <- function(object, new_data, ...) {
  for (name in setdiff(object$columns, names(new_data))) {
    new_data[[name]] <- rep(object$blanks[[name]], nrow(new_data))
  }
  new_data
}

#' @exportS3Method generics::required_pkgs step_privileged
required_pkgs.step_privileged <- function(x, ...) "lvq"

# nolint end

#' @export
tidy.step_privileged <- function(x, ...) data.frame(terms = x$columns, id = x$id)

#' @export
print.step_privileged <- function(x, ...) {
  cat("Privileged columns:", listed(x$columns), "\n")
  invisible(x)
}
