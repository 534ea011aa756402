# Metric fusion. src/lvq/transfer/fusion.h has the objective.

#' @rdname transfer_auto
#' @export
transfer_fusion <- function(weight = 0.7, use = NULL) new_transfer("fusion", use, weight = weight)

fusion_omega <- function(teacher, transfer) {
  if (transfer$weight == 0) {
    return(teacher$omega)
  }
  steps <- search_steps(teacher$axes$values)$metric_steps
  core_fuse(fusion_terms(teacher, transfer$weight), teacher$omega, steps, 50L, 1e-5)
}

# In units of the squared mean distance, so that the solver's tolerance is a relative one.
fusion_terms <- function(teacher, weight) {
  taught <- paired_rows(teacher)
  z <- centred(teacher$z, teacher$weights)
  own <- mapped(z, teacher$omega)
  unit <- (2 * sum(diag(core_second_moment(as_table(own), teacher$weights))))^2
  list(
    pair_term(taught$z, teacher$t, taught$weights, weight / unit),
    pair_term(z, own, teacher$weights, (1 - weight) / unit)
  )
}

#' One sum over pairs
#' @param z,target Centred numeric matrices: the rows, and coordinates with the wanted distances.
#' @param weights A numeric vector.
#' @param share A number: the term's weight in the objective.
#' @noRd
pair_term <- function(z, target, weights, share) {
  products <- weighted_products(list(z, target), weights)
  own <- seq_len(ncol(z))
  list(
    x = as_table(z), weights = weights, norms = rowSums(target^2), share = share,
    xx = products[own, own, drop = FALSE], xt = products[own, -own, drop = FALSE],
    tt = products[-own, -own, drop = FALSE]
  )
}

weighted_products <- function(arrays, weights) {
  sum(weights) * core_second_moment(new_table(arrays), weights)
}

register_metric_transfer("fusion", transfer_fusion, fusion_omega, list(weight = check_fraction))
