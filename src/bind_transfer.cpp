// The transfers that iterate.
#include "bridge.h"
#include "lvq/transfer/fusion.h"
#include "lvq/transfer/itml.h"

using namespace bridge;
using Rcpp::Named;

namespace {

// See R/transfer-fusion.R.
std::vector<lvq::PairMismatch> to_terms(const Rcpp::List& terms, Index inputs,
                                        const lvq::Host& caller) {
  std::vector<lvq::PairMismatch> out;
  for (const Rcpp::List term : terms) {
    const lvq::Table x = to_table(term["x"]);
    lvq::PairMismatch::Guide guide{to_vector(term["weights"]), to_vector(term["norms"]),
                                   to_matrix(term["xx"]),      to_matrix(term["xt"]),
                                   to_matrix(term["tt"]),      field<double>(term, "share")};
    require(x.columns() == inputs && guide.weights.size() == x.rows &&
                guide.norms.size() == x.rows && guide.xx.rows() == inputs &&
                guide.xx.cols() == inputs && guide.xt.rows() == inputs,
            "pairs");
    out.emplace_back(x, std::move(guide), caller);
  }
  return out;
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_fuse(const Rcpp::List& terms, SEXP start, SEXP steps, int iterations,
                              double tolerance) {
  const lvq::Host caller = host();
  const lvq::Matrix u = to_matrix(start);
  require(Rf_xlength(steps) == u.cols(), "steps");
  return from_matrix(
      lvq::fuse(to_terms(terms, u.cols(), caller), u, to_vector(steps), {iterations, tolerance}));
}

// For tests.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_fusion_cost(const Rcpp::List& terms, SEXP at) {
  const lvq::Host caller = host();
  const lvq::Matrix u = to_matrix(at);
  lvq::Matrix gradient;
  const double cost = lvq::fusion_cost(to_terms(terms, u.cols(), caller), u, gradient);
  return Rcpp::List::create(Named("cost") = cost, Named("gradient") = from_matrix(gradient));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_itml(SEXP start, const Rcpp::List& pairs, double slack, int sweeps) {
  const lvq::Matrix metric = to_matrix(start);
  const lvq::PairBounds bounds{to_matrix(pairs["differences"]), to_vector(pairs["signs"]),
                               to_vector(pairs["bounds"])};
  require(metric.rows() == metric.cols() && bounds.differences.rows() == metric.rows() &&
              bounds.signs.size() == bounds.differences.cols() &&
              bounds.bounds.size() == bounds.differences.cols(),
          "pairs");
  const lvq::ItmlSolution solution = lvq::itml(metric, bounds, slack, sweeps, host());
  return Rcpp::List::create(Named("metric") = from_matrix(solution.metric),
                            Named("duals") = from_vector(solution.duals),
                            Named("bounds") = from_vector(solution.bounds));
}
