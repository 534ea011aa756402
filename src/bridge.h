// Converts R's plain lists to the core's types and back. R has checked them; the checks here only
// keep a mistake from becoming a bad memory access.
#ifndef LVQ_BRIDGE_H
#define LVQ_BRIDGE_H

#include <Rcpp/Lightest>
#include <string>
#include <vector>

#include "lvq/data/table.h"
#include "lvq/model/curves.h"

namespace bridge {

using lvq::Index;

inline void require(bool condition, const char* what) {
  if (!condition) Rcpp::stop(std::string("lvq's core was given inconsistent ") + what);
}

template <class T>
T field(const Rcpp::List& list, const char* name) {
  return Rcpp::as<T>(list[name]);
}

inline SEXP optional_field(const Rcpp::List& list, const char* name) {
  return list.containsElementNamed(name) ? list[name] : R_NilValue;
}

inline Eigen::Map<const lvq::Vector> vector_view(SEXP x) {
  require(TYPEOF(x) == REALSXP, "numbers");
  return {REAL(x), Rf_xlength(x)};
}

inline lvq::Vector to_vector(SEXP x) {
  return Rf_isNull(x) ? lvq::Vector() : lvq::Vector(vector_view(x));
}

inline lvq::Matrix to_matrix(SEXP x) {
  if (Rf_isNull(x)) return {};
  require(TYPEOF(x) == REALSXP && Rf_isMatrix(x), "matrices");
  return Eigen::Map<const lvq::Matrix>(REAL(x), Rf_nrows(x), Rf_ncols(x));
}

inline Rcpp::NumericMatrix new_matrix(Index rows, Index columns) {
  // R's allocator reports failure by a long jump, which must not skip C++ destructors.
  return Rcpp::unwindProtect(
      [&] { return Rf_allocMatrix(REALSXP, static_cast<int>(rows), static_cast<int>(columns)); });
}

inline Eigen::Map<lvq::Matrix> matrix_view(Rcpp::NumericMatrix& x) {
  return {x.begin(), x.nrow(), x.ncol()};
}

inline Rcpp::NumericMatrix from_matrix(const lvq::Matrix& x) {
  Rcpp::NumericMatrix out = new_matrix(x.rows(), x.cols());
  matrix_view(out) = x;
  return out;
}

inline Rcpp::NumericVector from_vector(const lvq::Vector& x) {
  return {x.data(), x.data() + x.size()};
}

inline Eigen::Map<const Eigen::ArrayXi> integer_view(SEXP x) {
  require(TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP, "whole numbers");
  return {INTEGER(x), Rf_xlength(x)};
}

inline lvq::SparseArray to_sparse_array(const Rcpp::List& array, Index height) {
  const auto starts = integer_view(array["starts"]);
  const auto columns = integer_view(array["columns"]);
  const auto values = vector_view(array["values"]);
  const int width = field<int>(array, "width");
  SEXP lacking = optional_field(array, "lacking");
  require(starts.size() == height + 1 && starts[0] == 0 && starts[height] == columns.size() &&
              (starts.tail(height) >= starts.head(height)).all() &&
              values.size() == columns.size() && (columns >= 0 && columns < width).all() &&
              (Rf_isNull(lacking) || integer_view(lacking).size() == height),
          "cells");
  return {starts.data(), columns.data(), values.data(),
          Rf_isNull(lacking) ? nullptr : INTEGER(lacking), std::vector<int>(width, -1)};
}

// Gives the table the sources of the chosen columns.
inline void take_columns(const Rcpp::List& x, lvq::Table& table) {
  std::vector<const double*> all;
  std::vector<lvq::Table::Origin> origins;
  std::vector<lvq::SparseArray> sparse;
  for (SEXP array : field<Rcpp::List>(x, "arrays")) {
    const bool dense = TYPEOF(array) == REALSXP;
    require(dense ? Rf_nrows(array) == table.rows : TYPEOF(array) == VECSXP, "columns");
    if (!dense) sparse.push_back(to_sparse_array(array, table.rows));
    const int width = dense ? Rf_ncols(array) : static_cast<int>(sparse.back().places.size());
    for (int j = 0; j < width; ++j) {
      all.push_back(dense ? REAL(array) + j * table.rows : nullptr);
      origins.push_back({static_cast<int>(sparse.size()) - 1, j});
    }
  }
  bool has_cells = false;
  for (const int j : field<Rcpp::IntegerVector>(x, "columns")) {
    table.sources.push_back(all.at(j - 1));
    table.origins.push_back(origins[j - 1]);
    if (table.sources.back() != nullptr) continue;
    int& place = sparse[origins[j - 1].array].places[origins[j - 1].column];
    require(place < 0, "columns");
    place = static_cast<int>(table.columns()) - 1;
    has_cells = true;
  }
  if (has_cells) table.sparse = std::move(sparse);
}

// See R/core-table.R.
inline lvq::Table to_table(const Rcpp::List& x) {
  const auto height = field<Index>(x, "height");
  lvq::Table table{{}, to_vector(x["center"]), to_vector(x["scale"]), nullptr, height, {}, {}};
  take_columns(x, table);
  require(table.center.size() == table.columns() && table.scale.size() == table.columns(),
          "scales");
  if (SEXP rows = x["rows"]; !Rf_isNull(rows)) {
    require(TYPEOF(rows) == INTSXP, "rows");
    table.chosen = INTEGER(rows);
    table.rows = Rf_xlength(rows);
    const auto inside = [&](int row) { return row >= 1 && row <= height; };
    require(std::all_of(table.chosen, table.chosen + table.rows, inside), "rows");
  }
  return table;
}

// `labels` count from 0, and may have soft targets as the attribute "soft", one row a column.
inline lvq::Targets to_targets(SEXP labels, SEXP weights, Index rows, int classes) {
  SEXP soft = Rf_getAttrib(labels, Rf_install("soft"));
  const Index shares = Rf_isNull(soft) ? 0 : classes;
  require(shares == 0 || vector_view(soft).size() == shares * rows, "soft targets");
  require(TYPEOF(labels) == INTSXP && Rf_xlength(labels) == rows && Rf_xlength(weights) == rows,
          "targets");
  lvq::Targets targets{{INTEGER(labels), rows},
                       vector_view(weights),
                       {shares > 0 ? REAL(soft) : nullptr, shares, rows}};
  require(rows > 0 && targets.labels.minCoeff() >= 0 && targets.labels.maxCoeff() < classes,
          "labels");
  return targets;
}

// See R/encode-curves.R.
inline lvq::Curves to_curves(SEXP list, Index inputs) {
  if (Rf_isNull(list)) return {};
  const Rcpp::List curves(list);
  lvq::CurveBasis basis{field<std::vector<int>>(curves, "columns"), to_matrix(curves["knots"]),
                        to_matrix(curves["means"]), to_matrix(curves["covariances"])};
  const lvq::Matrix slopes = to_matrix(curves["log_slopes"]);
  const auto fits = [&](const lvq::Matrix& matrix, int rows) {
    return matrix.rows() == rows && matrix.cols() == static_cast<Index>(basis.variables.size());
  };
  using lvq::kSegments;
  require(fits(slopes, kSegments) && fits(basis.means, kSegments) &&
              fits(basis.knots, kSegments + 1) && fits(basis.covariances, kSegments * kSegments),
          "curves");
  for (int& variable : basis.variables) require(--variable >= 0 && variable < inputs, "curves");
  return {std::move(basis), slopes};
}

inline lvq::Host host(int threads = 1) {
  lvq::Host host;
  host.threads = threads;
  host.poll = [] { Rcpp::checkUserInterrupt(); };
  return host;
}

}  // namespace bridge

#endif
