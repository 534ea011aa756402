// A variable's values fall into slots. A number has one for each knot, and a value lies between two
// of them. A factor has one for each level. The last slot of each is that of its missing values.
#ifndef LVQ_DATA_SLOTS_H
#define LVQ_DATA_SLOTS_H

#include <cmath>
#include <vector>

#include "table.h"

namespace lvq {

// A value takes `share` of the next slot, and the rest of this one.
struct Place {
  int slot;
  double share;
};

class Slots {
 public:
  // Variable v has the slots in [starts[v], starts[v + 1]). Each slot has its column of the table,
  // which for a level is its indicator, and a knot unless it is no number's.
  Slots(std::vector<int> starts, std::vector<int> columns, Vector knots, Index table_columns)
      : starts_(std::move(starts)),
        columns_(std::move(columns)),
        knots_(std::move(knots)),
        of_indicator_(table_columns, kNone) {
    for (Index v = 0; v < variables(); ++v) {
      if (is_number(v)) continue;
      for (int slot = first(v); slot < missing(v); ++slot) of_indicator_[columns_[slot]] = slot;
    }
  }

  Index variables() const { return static_cast<Index>(starts_.size()) - 1; }
  Index size() const { return starts_.back(); }
  int first(Index v) const { return starts_[v]; }
  int missing(Index v) const { return starts_[v + 1] - 1; }
  int column(int slot) const { return columns_[slot]; }
  bool is_number(Index v) const { return !std::isnan(knots_[first(v)]); }

  // Calls visit(i, variable, place) for `count` rows from `from`, at most a block of them. A level
  // that training did not see has no place.
  template <class Visit>
  void each_place(const Table& table, Index from, Index count, Visit visit) const {
    double values[kBlockRows];
    for (Index v = 0; v < variables(); ++v) {
      if (is_number(v)) {
        table.read(columns_[first(v)], from, count, values);
        for (Index i = 0; i < count; ++i) visit(i, v, among_knots(v, values[i]));
        continue;
      }
      for (Index i = 0; i < count; ++i) {
        const int slot = level(table, v, from + i);
        if (slot != kNone) visit(i, v, Place{slot, 0});
      }
    }
  }

 private:
  static constexpr int kNone = -1;

  // Beyond the knots, a value counts as the nearest of them.
  Place among_knots(Index v, double value) const {
    if (std::isnan(value)) return {missing(v), 0};
    int slot = first(v);
    for (int left = missing(v) - slot; left > 1; left -= left / 2) {
      slot += knots_[slot + left / 2] <= value ? left / 2 : 0;
    }
    if (slot + 1 == missing(v) || value <= knots_[slot]) return {slot, 0};
    return {slot, (value - knots_[slot]) / (knots_[slot + 1] - knots_[slot])};
  }

  int level(const Table& table, Index v, Index row) const {
    const SparseArray& array = table.sparse[table.origins[columns_[first(v)]].array];
    if (array.lacks(table.source_row(row))) return missing(v);
    int found = kNone;
    array.each_cell(table.source_row(row), [&](int column, double /*value*/) {
      const int slot = of_indicator_[column];
      if (slot >= first(v) && slot < missing(v)) found = slot;
    });
    return found;
  }

  std::vector<int> starts_;
  std::vector<int> columns_;
  Vector knots_;
  std::vector<int> of_indicator_;
};

// Some rows as training reads them, from their positions: one row a column, and each a slot plus
// the share of the next. Only the first `between` variables have values between their knots. Any
// other takes the nearer one.
class SlotRows {
 public:
  SlotRows(const Eigen::Map<const Matrix>& positions, Index between)
      : slots_(positions.rows(), positions.cols()), shares_(between, positions.cols()) {
    for (Index i = 0; i < positions.cols(); ++i) {
      for (Index v = 0; v < positions.rows(); ++v) {
        slots_(v, i) = static_cast<int>(positions(v, i) + (v < between ? 0 : 0.5));
        if (v < between) shares_(v, i) = static_cast<float>(positions(v, i) - slots_(v, i));
      }
    }
  }

  Index size() const { return slots_.cols(); }

  SlotBatch batch(const int* rows, Index count) const {
    return {slots_.data(), shares_.data(), slots_.rows(), shares_.rows(), rows, count};
  }

 private:
  Eigen::MatrixXi slots_;
  Eigen::MatrixXf shares_;
};

}  // namespace lvq

#endif
