// Column by column: quantiles, ranges, wild values, robust scaling and curves.
#include "bridge.h"
#include "lvq/data/order.h"
#include "lvq/data/sweeps.h"

using namespace bridge;
using Rcpp::Named;

namespace {

// Calls visit(j, values) for each column.
template <class Visit>
void each_column(const lvq::Table& table, Visit visit) {
  lvq::Vector values(table.rows);
  for (Index j = 0; j < table.columns(); ++j) {
    if (table.rows > lvq::kBlockRows || j % 64 == 63) Rcpp::checkUserInterrupt();
    table.read(j, 0, table.rows, values.data());
    visit(j, values);
  }
}

// The same for a visit that asks only which values occur, and not where or how often.
template <class Visit>
void each_set_of_values(const lvq::Table& table, Visit visit) {
  const std::vector<int> dense = table.dense_columns();
  each_column(table.dense_part(), [&](Index at, const lvq::Vector& v) { visit(dense[at], v); });
  lvq::each_sparse_column(table, host(), visit);
}

}  // namespace

// For each column, its quantiles and then its number of distinct values.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_quantiles(const Rcpp::List& x, SEXP weights, SEXP shares) {
  const lvq::Table table = to_table(x);
  require(Rf_xlength(weights) == table.rows, "weights");
  const lvq::Vector wanted = to_vector(shares);
  lvq::Matrix out(wanted.size() + 1, table.columns());
  each_column(table, [&](Index j, const lvq::Vector& values) {
    const lvq::Distribution distribution(values, vector_view(weights));
    for (Index i = 0; i < wanted.size(); ++i) out(i, j) = distribution.quantile(wanted[i]);
    out(wanted.size(), j) = static_cast<double>(distribution.distinct());
  });
  return from_matrix(out);
}

// For each column, its three quartiles.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_quartiles(const Rcpp::List& x, SEXP weights) {
  const lvq::Table table = to_table(x);
  const lvq::Vector weight = to_vector(weights);
  require(weight.size() == table.rows, "weights");
  lvq::Matrix out(3, table.columns());
  each_column(table, [&](Index j, lvq::Vector& v) { out.col(j) = lvq::quartiles(v, weight); });
  return from_matrix(out);
}

// For each column, its least and its greatest value: Inf and -Inf if it has none.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_ranges(const Rcpp::List& x) {
  const lvq::Table table = to_table(x);
  Rcpp::NumericMatrix out = new_matrix(2, table.columns());
  each_set_of_values(table, [&](Index j, const lvq::Vector& values) {
    double least = R_PosInf;
    double most = R_NegInf;
    for (Index i = 0; i < values.size(); ++i) {
      least = std::min(least, values[i]);  // in this order, a NaN loses
      most = std::max(most, values[i]);
    }
    matrix_view(out).col(j) << least, most;
  });
  return out;
}

// For each column, the step between its values: their difference if it has two, 1 if all are whole,
// and otherwise 0.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_steps(const Rcpp::List& x, SEXP ranges) {
  const lvq::Table table = to_table(x);
  const lvq::Matrix ends = to_matrix(ranges);
  require(ends.rows() == 2 && ends.cols() == table.columns(), "ranges");
  lvq::Vector out(table.columns());
  each_set_of_values(table, [&](Index j, const lvq::Vector& values) {
    const auto v = values.array();
    if ((v == ends(0, j) || v == ends(1, j) || v.isNaN()).all()) {
      out[j] = ends(1, j) - ends(0, j);
    } else {
      out[j] = static_cast<double>((v == v.floor() || v.isNaN()).all());
    }
  });
  return from_vector(out);
}

// For each column, the value that rules its scale, or NaN.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_wild_values(const Rcpp::List& x) {
  const lvq::Table table = to_table(x);
  lvq::Vector out(table.columns());
  each_column(table, [&](Index j, lvq::Vector& values) { out[j] = lvq::wild_value(values); });
  return from_vector(out);
}

// The table as a matrix, with 2 asinh(x / 2) in the chosen columns.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_compress(const Rcpp::List& x, const Rcpp::LogicalVector& chosen) {
  const lvq::Table table = to_table(x);
  require(chosen.size() == table.columns(), "columns");
  Rcpp::NumericMatrix out = new_matrix(table.rows, table.columns());
  auto target = matrix_view(out);
  each_column(table, [&](Index j, const lvq::Vector& values) {
    target.col(j) = values;
    if (chosen[j] != 0)
      target.col(j) = values.unaryExpr([](double u) { return 2 * std::asinh(u / 2); });
  });
  return out;
}

// The fields of a CurveBasis, for every column of a table without missing values.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_curve_basis(const Rcpp::List& x, SEXP weights) {
  using lvq::kSegments;
  const lvq::Table table = to_table(x);
  require(Rf_xlength(weights) == table.rows, "weights");
  const lvq::Vector shares = vector_view(weights) / vector_view(weights).sum();
  lvq::Matrix knots(kSegments + 1, table.columns());
  lvq::Matrix means(kSegments, table.columns());
  lvq::Matrix covariances(kSegments * kSegments, table.columns());
  lvq::Matrix ramps(table.rows, kSegments);
  each_column(table, [&](Index j, const lvq::Vector& values) {
    knots.col(j) = lvq::Distribution(values, shares).knots();
    for (Index s = 0; s < kSegments; ++s) {
      ramps.col(s) = values.cwiseMax(knots(s, j)).cwiseMin(knots(s + 1, j));
      means(s, j) = ramps.col(s).dot(shares);
      ramps.col(s).array() -= means(s, j);
      for (Index t = 0; t <= s; ++t) {
        covariances(s * kSegments + t, j) = covariances(t * kSegments + s, j) =
            ramps.col(s).cwiseProduct(shares).dot(ramps.col(t));
      }
    }
  });
  return Rcpp::List::create(Named("knots") = from_matrix(knots),
                            Named("means") = from_matrix(means),
                            Named("covariances") = from_matrix(covariances));
}

// The table as a matrix, through the curves.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_bend(const Rcpp::List& x, SEXP curves) {
  const lvq::Table table = to_table(x);
  const lvq::Curves maps = to_curves(curves, table.columns());
  Rcpp::NumericMatrix out = new_matrix(table.rows, table.columns());
  lvq::Block block(table.columns(), table.block_rows());
  for (Index first = 0; first < table.rows; first += lvq::kBlockRows) {
    Rcpp::checkUserInterrupt();
    table.load(first, lvq::kBlockRows, block);
    matrix_view(out).middleRows(first, block.count()) = lvq::view(maps.bend(block, block));
  }
  return out;
}
