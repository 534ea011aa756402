#' A function that shows how far a call has come, or `NULL` if none is wanted
#'
#' The bar is made only once the call has proved slow, so that a quick fit pays nothing for it.
#' @param label A string.
#' @param total A number: the steps in all, or `NA`.
#' @param wanted `NULL` or a flag.
#' @param caller An environment: the bar is closed when this caller ends.
#' @noRd
progress_reporter <- function(label, total, wanted = NULL, caller = parent.frame()) {
  # Jobs show one bar for all their fits.
  in_job <- getOption("lvq.within_job", FALSE)
  if (!isTRUE(wanted %||% getOption("lvq.progress", interactive())) || in_job) {
    return(NULL)
  }
  force(caller)
  now <- function() proc.time()[[3]]
  due <- now() + getOption("cli.progress_show_after", 2)
  bar <- NULL
  function(done) {
    if (now() >= due && !isTRUE(done >= total)) {
      bar <<- bar %||% cli::cli_progress_bar(label, total = total, current = FALSE, .envir = caller)
      cli::cli_progress_update(set = done, id = bar, force = TRUE, .envir = caller)
      due <<- now() + 0.2
    }
  }
}
