# From encoded data to a trained model, with or without a transfer.

# What the transfers may learn from. Each is computed when it is first read, and then shared by all
# the transfers that are tried on these rows. A teacher is NULL if the privileged columns cannot
# teach.
new_teachers <- function(encoded, spec) {
  own <- list2env(list(encoded = encoded))
  rlang::env_bind_lazy(
    own,
    training = prepare_training(encoded, spec),
    plain = train_model(own$training, global_matrix_spec(spec)),
    side = privileged_model(encoded, spec),
    metric = metric_teacher(own$side, own$plain, spec),
    distillation = distillation(encoded, spec$rule$ordinal)
  )
  own
}

#' @param teachers An environment from `new_teachers()`.
#' @param spec A model spec.
#' @param transfer A list of class `lvq_transfer`, which has a lesson.
#' @return A list from `new_learnt()`.
#' @noRd
learn <- function(teachers, spec, transfer) {
  lesson <- lesson_of(transfer, teachers, spec)
  learnt <- if (is.null(lesson$learnt)) {
    lesson$finish(train_model(lesson$training, spec, lesson$start))
  } else {
    lesson$learnt()
  }
  replace(learnt, "privileged", list(lesson$record))
}

lesson_of <- function(transfer, teachers, spec) {
  teacher <- transfer_of(transfer)$teacher
  if (!is.null(teacher) && is.null(teachers[[teacher]])) transfer <- no_transfer()
  transfer_of(transfer)$lesson(transfer, teachers, spec)
}

distances_to <- function(learnt, x, spec) {
  core_distances(learnt$model, model_rows(x, learnt), thread_count(spec$control))
}

# Whether it was trained on a teacher's targets, and perhaps on more rows than the labelled ones.
is_relabelled <- function(learnt) identical(learnt$privileged$use, "targets")
