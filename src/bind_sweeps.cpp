// Sums and cells of a table, in a time that follows its cells.
#include "bridge.h"
#include "lvq/data/sweeps.h"

using namespace bridge;
using Rcpp::Named;

// The transposed table times a matrix. A missing value counts as the centre.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_cross(const Rcpp::List& x, SEXP scores) {
  const lvq::Table table = to_table(x);
  const lvq::Matrix weights = to_matrix(scores);
  require(weights.rows() == table.rows, "scores");
  const auto each_weight = [&](Index i, auto visit) {
    for (Index set = 0; set < weights.cols(); ++set) visit(set, weights(i, set));
  };
  return from_matrix(lvq::column_sums(table, weights.cols(), host(), each_weight).sums);
}

// One row a class: the weights of each column's `observed` and `missing` values, and their `sums`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_class_sums(const Rcpp::List& x, SEXP labels, SEXP weights, int classes) {
  const lvq::Table table = to_table(x);
  const lvq::Targets targets = to_targets(labels, weights, table.rows, classes);
  const lvq::ColumnSums found = lvq::class_sums(table, targets, classes, host());
  return Rcpp::List::create(Named("observed") = from_matrix(found.observed.transpose()),
                            Named("missing") = from_matrix(found.missing.transpose()),
                            Named("sums") = from_matrix(found.sums.transpose()));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_missing_by_row(const Rcpp::List& x) {
  return from_vector(lvq::missing_by_row(to_table(x), host()));
}

// The `starts`, `columns` and `values` of a sparse array: see R/core-table.R.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_cells(const Rcpp::List& x) {
  const lvq::Cells cells = lvq::observed_cells(to_table(x), host());
  return Rcpp::List::create(Named("starts") = cells.starts, Named("columns") = cells.columns,
                            Named("values") = cells.values);
}
