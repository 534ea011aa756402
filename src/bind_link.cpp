// Probabilities. Distances come with one row of data a column.
#include "bridge.h"
#include "lvq/heads/link.h"

using namespace bridge;

namespace {

lvq::LinkLoss to_loss(SEXP distances, SEXP labels, SEXP weights, SEXP ranks,
                      const lvq::Host& caller) {
  const lvq::Targets targets =
      to_targets(labels, weights, Rf_ncols(distances), Rf_nrows(distances));
  require(Rf_isNull(ranks) || Rf_xlength(ranks) == Rf_nrows(distances), "ranks");
  return {to_matrix(distances), targets.labels, targets.weights, to_vector(ranks), caller};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_fit_link(SEXP distances, SEXP labels, SEXP weights, SEXP ranks) {
  return from_vector(lvq::fit_link(to_loss(distances, labels, weights, ranks, host())));
}

// For tests.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_link_loss(SEXP distances, SEXP labels, SEXP weights, SEXP ranks, SEXP parameters) {
  const lvq::Host caller = host();
  const lvq::LinkLoss loss = to_loss(distances, labels, weights, ranks, caller);
  require(Rf_xlength(parameters) == loss.start().size(), "parameters");
  lvq::Vector gradient;
  const double cost = loss(to_vector(parameters), gradient);
  return Rcpp::List::create(Rcpp::Named("cost") = cost,
                            Rcpp::Named("gradient") = from_vector(gradient));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_probabilities(Rcpp::NumericMatrix distances, SEXP ranks, SEXP parameters) {
  require(Rf_isNull(ranks) || Rf_xlength(ranks) == distances.nrow(), "ranks");
  require(Rf_xlength(parameters) == distances.nrow() + 2, "parameters");
  Rcpp::NumericMatrix out = new_matrix(distances.ncol(), distances.nrow());
  lvq::Link link(to_vector(parameters), to_vector(ranks), distances.nrow());
  const auto source = matrix_view(distances);
  auto target = matrix_view(out);
  for (Index i = 0; i < source.cols(); ++i) {
    if (i % lvq::kBlockRows == 0) Rcpp::checkUserInterrupt();
    target.row(i) = link.probabilities(source.col(i)).transpose();
  }
  return out;
}
