// Sums over any table, in a time that follows its cells. Dense columns are read whole, and sparse
// ones in one sweep over the rows.
#ifndef LVQ_DATA_SWEEPS_H
#define LVQ_DATA_SWEEPS_H

#include <cmath>
#include <vector>

#include "table.h"

namespace lvq {

// Calls visit(row, column, value) for all that is not zero, before any centring or scaling. A row
// that lacks a whole sparse array has no cells there.
template <class Visit>
void each_stored_value(const Table& table, const Host& host, Visit visit) {
  for (const int j : table.dense_columns()) {
    if (table.rows > kBlockRows) host.poll();
    for (Index i = 0; i < table.rows; ++i) {
      const double value = table.sources[j][table.source_row(i)];
      if (value != 0) visit(i, j, value);
    }
  }
  for (Index i = 0; i < table.rows && table.has_cells(); ++i) {
    if (i % (16 * kBlockRows) == 0) host.poll();
    table.each_cell(i, [&](int j, double value) { visit(i, j, value); });
  }
}

// One row a column of the table, and one column a set of weights.
struct ColumnSums {
  Matrix observed;  // the weight of the values that are not missing
  Matrix missing;
  Matrix sums;  // of the observed values, centred and scaled
};

// each_weight(row, visit) calls visit(set, weight) for the sets in which that row counts.
template <class EachWeight>
ColumnSums column_sums(const Table& table, Index sets, const Host& host, EachWeight each_weight) {
  Matrix missing = Matrix::Zero(sets, table.columns());
  Matrix sums = missing;
  each_stored_value(table, host, [&](Index i, int j, double value) {
    each_weight(i, [&](Index set, double weight) {
      if (std::isnan(value)) {
        missing(set, j) += weight;
      } else {
        sums(set, j) += weight * value;
      }
    });
  });
  const auto total_where = [&](auto counts) {
    Vector total = Vector::Zero(sets);
    for (Index i = 0; i < table.rows; ++i) {
      if (counts(i)) each_weight(i, [&](Index set, double weight) { total[set] += weight; });
    }
    return total;
  };
  for (const SparseArray& array : table.sparse) {
    if (array.lacking == nullptr) continue;
    const Vector lacking = total_where([&](Index i) { return array.lacks(table.source_row(i)); });
    for (const int j : array.places) {
      if (j >= 0) missing.col(j) += lacking;
    }
  }
  const Matrix observed = (-missing).colwise() + total_where([](Index) { return true; });
  sums = (sums - observed * table.center.asDiagonal()) * table.scale.cwiseInverse().asDiagonal();
  return {observed.transpose(), missing.transpose(), sums.transpose()};
}

// One set of weights for each class.
inline ColumnSums class_sums(const Table& table, const Targets& targets, Index classes,
                             const Host& host) {
  return column_sums(table, classes, host, [&](Index i, auto visit) {
    targets.each_class(i, [&](int c, double share) { visit(c, share * targets.weights[i]); });
  });
}

// Calls visit(column, values) for each sparse column, with its cells and then at most one value for
// all its zeros, and one for all that it lacks.
template <class Visit>
void each_sparse_column(const Table& table, const Host& host, Visit visit) {
  if (!table.has_cells()) return;
  std::vector<std::vector<double>> stored(table.columns());
  each_stored_value(table.sparse_part(), host,
                    [&](Index, int j, double value) { stored[j].push_back(value); });
  for (const SparseArray& array : table.sparse) {
    Index lacking = 0;
    for (Index i = 0; i < table.rows; ++i) lacking += array.lacks(table.source_row(i)) ? 1 : 0;
    for (const int j : array.places) {
      if (j < 0) continue;
      std::vector<double>& own = stored[j];
      if (static_cast<Index>(own.size()) + lacking < table.rows) own.push_back(0);
      if (lacking > 0) own.push_back(std::numeric_limits<double>::quiet_NaN());
      const Eigen::Map<Eigen::ArrayXd> values(own.data(), static_cast<Index>(own.size()));
      visit(j, Vector((values - table.center[j]) * (1 / table.scale[j])));
    }
  }
}

// How many values each row lacks.
inline Vector missing_by_row(const Table& table, const Host& host) {
  Vector counts = Vector::Zero(table.rows);
  each_stored_value(table, host,
                    [&](Index i, int, double value) { counts[i] += std::isnan(value) ? 1 : 0; });
  for (const SparseArray& array : table.sparse) {
    const auto width = static_cast<double>(
        std::count_if(array.places.begin(), array.places.end(), [](int j) { return j >= 0; }));
    for (Index i = 0; i < table.rows; ++i)
      counts[i] += array.lacks(table.source_row(i)) ? width : 0;
  }
  return counts;
}

// Adds the sparse columns' part of the table times `basis`.
inline void add_sparse_product(const Table& table, const Matrix& basis, const Host& host,
                               MatrixOut out) {
  const Matrix scaled = basis.transpose() * table.scale.cwiseInverse().asDiagonal();
  Vector center = table.center;
  for (const int j : table.dense_columns()) center[j] = 0;
  const Vector at_zero = -scaled * center;
  Vector sum(basis.cols());
  for (Index i = 0; i < table.rows; ++i) {
    if (i % (16 * kBlockRows) == 0) host.poll();
    sum = at_zero;
    table.each_cell(i, [&](int j, double value) { sum += value * scaled.col(j); });
    out.row(i) += sum.transpose();
  }
}

// The cells of the whole table, before any centring or scaling, without the missing ones.
inline Cells observed_cells(const Table& table, const Host& host) {
  Cells cells;
  const std::vector<int> dense = table.dense_columns();
  std::vector<std::pair<int, double>> row;
  const auto keep = [&](int j, double value) {
    if (value != 0 && !std::isnan(value)) row.emplace_back(j, value);
  };
  for (Index i = 0; i < table.rows; ++i) {
    if (i % kBlockRows == 0) host.poll();
    row.clear();
    for (const int j : dense) keep(j, table.sources[j][table.source_row(i)]);
    table.each_cell(i, keep);
    std::sort(row.begin(), row.end());
    for (const auto& [j, value] : row) cells.add(j, value);
    cells.end_row();
  }
  return cells;
}

}  // namespace lvq

#endif
