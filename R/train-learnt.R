#' What training gives
#' @param model A list from `new_model()`.
#' @param training The training data.
#' @param resume A list of what a continued fit needs: see `continued_start()`.
#' @param history,converged,kept The cost by epoch, a flag, and the epoch whose model this is.
#' @param scaler A list from `new_scaler()`, for the columns that the model uses.
#' @param privileged `NULL`, or a list that says what a transfer did.
#' @noRd
new_learnt <- function(model, training, resume, history, converged, kept,
                       scaler = training$scaler, privileged = NULL) {
  as.list(environment())
}
