// Reading and summarising tables.
#include "bridge.h"
#include "lvq/data/imputation.h"
#include "lvq/data/kmeans.h"
#include "lvq/data/moments.h"
#include "lvq/data/sample.h"

using namespace bridge;

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_matrix(const Rcpp::List& x) {
  const lvq::Table table = to_table(x);
  Rcpp::NumericMatrix out = new_matrix(table.rows, table.columns());
  for (Index j = 0; j < table.columns(); ++j) {
    table.read(j, 0, table.rows, out.begin() + j * table.rows);
  }
  return out;
}

// For each column of a whole table: 0 if all is finite, 1 if a value is missing, 2 if one is
// infinite.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_flaws(const Rcpp::List& x) {
  const lvq::Table table = to_table(x);
  require(table.chosen == nullptr, "rows");
  Rcpp::IntegerVector flaws(table.columns());
  const auto judge = [&](Index j, const lvq::VectorIn& values) {
    if (std::isfinite(values.sum())) return;
    flaws[j] = values.array().isInf().any() ? 2 : static_cast<int>(values.array().isNaN().any());
  };
  for (const int j : table.dense_columns()) {
    if (table.rows > lvq::kBlockRows) Rcpp::checkUserInterrupt();
    judge(j, Eigen::Map<const lvq::Vector>(table.sources[j], table.rows));
  }
  lvq::each_sparse_column(table, host(), judge);
  return flaws;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_summary(const Rcpp::List& x, SEXP weights, int threads = 1) {
  const lvq::Table table = to_table(x);
  require(Rf_xlength(weights) == table.rows, "weights");
  Rcpp::NumericVector mean(table.columns());
  Rcpp::NumericVector deviation(table.columns());
  Rcpp::NumericVector weight(table.columns());
  Rcpp::NumericVector count(table.columns());
  Rcpp::NumericVector nonzero(table.columns());
  const auto summaries = lvq::summarise(table, vector_view(weights), host(threads));
  for (Index j = 0; j < table.columns(); ++j) {
    mean[j] = summaries[j].mean;
    deviation[j] = summaries[j].deviation;
    weight[j] = summaries[j].weight;
    count[j] = static_cast<double>(summaries[j].count);
    nonzero[j] = summaries[j].nonzero;
  }
  return Rcpp::List::create(Rcpp::Named("mean") = mean, Rcpp::Named("deviation") = deviation,
                            Rcpp::Named("weight") = weight, Rcpp::Named("count") = count,
                            Rcpp::Named("nonzero") = nonzero);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_second_moment(const Rcpp::List& x, SEXP weights, int threads = 1) {
  const lvq::Table table = to_table(x);
  require(Rf_xlength(weights) == table.rows, "weights");
  return from_matrix(lvq::second_moment(table, vector_view(weights), host(threads)));
}

// The table times a matrix.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_project(const Rcpp::List& x, SEXP directions) {
  const lvq::Table table = to_table(x);
  const lvq::Matrix basis = to_matrix(directions);
  require(basis.rows() == table.columns() && basis.size() > 0, "directions");
  Rcpp::NumericMatrix out = new_matrix(table.rows, basis.cols());
  auto target = matrix_view(out);
  const auto multiply = [&](const lvq::Table& dense, const lvq::Matrix& own) {
    lvq::each_rotated_block(dense, own, lvq::kBlockRows, host(), [&](Index first, lvq::Block& z) {
      target.middleRows(first, z.count()) = lvq::view(z);
    });
  };
  if (!table.has_cells()) {
    multiply(table, basis);
    return out;
  }
  target.setZero();
  const std::vector<int> dense = table.dense_columns();
  lvq::Matrix own(dense.size(), basis.cols());
  for (Index at = 0; at < own.rows(); ++at) own.row(at) = basis.row(dense[at]);
  if (!dense.empty()) multiply(table.dense_part(), own);
  lvq::add_sparse_product(table, basis, host(), target);
  return out;
}

// The table as a matrix, with its missing values imputed.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_impute(const Rcpp::List& x, SEXP loadings, double noise) {
  Rcpp::NumericMatrix out = core_matrix(x);
  const lvq::Matrix factors = to_matrix(loadings).transpose();
  require(factors.cols() == out.ncol() && factors.rows() > 0, "loadings");
  lvq::impute(matrix_view(out), factors, noise, host());
  return out;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_class_means(const Rcpp::List& x, SEXP labels, SEXP weights, int classes,
                                     int threads) {
  const lvq::Table table = to_table(x);
  const lvq::Targets targets = to_targets(labels, weights, table.rows, classes);
  return from_matrix(lvq::class_means(table, targets, classes, host(threads)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_kmeans(const Rcpp::List& x, SEXP weights, int count) {
  const lvq::Table table = to_table(x);
  require(table.rows > 0 && Rf_xlength(weights) == table.rows, "weights");
  return from_matrix(lvq::KMeans(table, vector_view(weights), host()).centres(count));
}

// [[Rcpp::export(rng = false)]]
std::vector<std::string> core_kernel_names() { return lvq::kernel_names(); }

// Returns the path that was in use.
// [[Rcpp::export(rng = false)]]
std::string core_use_kernels(const std::string& name) {
  std::string before = lvq::kernels().name;
  lvq::use_kernels(name);
  return before;
}
