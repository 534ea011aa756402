// A table read as dense lines and sparse cells, so that its zeros cost nothing.
#ifndef LVQ_DATA_MIXED_H
#define LVQ_DATA_MIXED_H

#include <vector>

#include "table.h"

namespace lvq {

struct MixedBlock {
  Block dense;
  Cells cells;  // scaled but not centred, so that zeros stay zeros
};

class MixedTable {
 public:
  explicit MixedTable(const Table& table)
      : table_(table),
        dense_columns_(table.dense_columns()),
        factors_(table.scale.cwiseInverse()),
        shifts_(table.center.cwiseProduct(factors_)) {
    for (const int j : dense_columns_) shifts_[j] = 0;
  }

  Index size() const { return divide_up(table_.rows, kBlockRows); }
  Index block_rows() const { return table_.block_rows(); }

  // The table's column for each dense line.
  const std::vector<int>& dense_columns() const { return dense_columns_; }

  // For each column, by how much its values here exceed the table's.
  const Vector& shifts() const { return shifts_; }

  MixedBlock new_block() const { return {{lines(), block_rows()}, {}}; }

  void read(Index number, MixedBlock& block) const {
    const Index first = number * kBlockRows;
    const Index count = std::min(kBlockRows, table_.rows - first);
    block.dense.reshape(lines(), count);
    for (Index line = 0; line < lines(); ++line) {
      table_.read(dense_columns_[line], first, count, block.dense.line(line));
    }
    block.cells.clear();
    for (Index row = first; row < first + count; ++row) {
      table_.each_cell(row, [&](int j, double value) { block.cells.add(j, value * factors_[j]); });
      block.cells.end_row();
    }
  }

 private:
  Index lines() const { return static_cast<Index>(dense_columns_.size()); }

  const Table& table_;
  std::vector<int> dense_columns_;
  Vector factors_;
  Vector shifts_;
};

}  // namespace lvq

#endif
