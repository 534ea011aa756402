#ifndef LVQ_DATA_TABLE_H
#define LVQ_DATA_TABLE_H

#include <vector>

#include "../base/shares.h"
#include "../base/targets.h"
#include "cells.h"

namespace lvq {

// A view of the caller's columns. Rows are chosen and standardised as they are read, so that the
// input is never copied whole.
struct Table {
  // Where a sparse column is held.
  struct Origin {
    int array;
    int column;
  };

  std::vector<const double*> sources;  // null for a sparse column
  Vector center;
  Vector scale;
  const int* chosen = nullptr;  // row numbers counted from 1, or null for all rows
  Index rows = 0;
  std::vector<SparseArray> sparse;
  std::vector<Origin> origins;  // for each column, and read only for the sparse ones

  Index columns() const { return static_cast<Index>(sources.size()); }
  Index block_rows() const { return std::min(rows, kBlockRows); }

  Index source_row(Index row) const { return chosen == nullptr ? row : chosen[row] - 1; }
  bool has_cells() const { return !sparse.empty(); }

  std::vector<int> dense_columns() const {
    std::vector<int> dense;
    for (int j = 0; j < columns(); ++j) {
      if (sources[j] != nullptr) dense.push_back(j);
    }
    return dense;
  }

  Table dense_part() const {
    const std::vector<int> dense = dense_columns();
    const auto size = static_cast<Index>(dense.size());
    Table part{{}, Vector(size), Vector(size), chosen, rows, {}, {}};
    for (Index at = 0; at < size; ++at) {
      part.sources.push_back(sources[dense[at]]);
      part.center[at] = center[dense[at]];
      part.scale[at] = scale[dense[at]];
    }
    return part;
  }

  // The columns keep their numbers, and the dense ones have no cells.
  Table sparse_part() const {
    Table part = *this;
    std::fill(part.sources.begin(), part.sources.end(), nullptr);
    return part;
  }

  // Calls visit(column, value) for a row's cells in the sparse columns, as they are stored.
  template <class Visit>
  void each_cell(Index row, Visit visit) const {
    for (const SparseArray& array : sparse) array.each_cell(source_row(row), visit);
  }

  void read(Index column, Index first, Index count, double* out) const {
    Eigen::Map<Eigen::ArrayXd> target(out, count);
    const double* source = sources[column];
    const double shift = center[column];
    const double factor = 1 / scale[column];
    if (source == nullptr) {
      const auto [array, own] = origins[column];
      for (Index i = 0; i < count; ++i) {
        out[i] = (sparse[array].at(source_row(first + i), own) - shift) * factor;
      }
    } else if (chosen == nullptr) {
      target = (Eigen::Map<const Eigen::ArrayXd>(source + first, count) - shift) * factor;
    } else {
      for (Index i = 0; i < count; ++i) out[i] = (source[chosen[first + i] - 1] - shift) * factor;
    }
  }

  // Reads `count` rows from `first`, or as many as are left.
  void load(Index first, Index count, Block& block) const {
    block.reshape(columns(), std::min(count, rows - first));
    for (Index j = 0; j < columns(); ++j) read(j, first, block.count(), block.line(j));
  }

  // Sums a matrix with one row a column of the table, to which add(first row, block, sum) adds a
  // block's part, on any of the host's threads.
  template <class Add>
  Matrix sum(Index width, const Host& host, Add add) const {
    // Shares long enough that their sums together are much smaller than the table.
    const Shares shares(divide_up(rows, kBlockRows), 8 * divide_up(width, kBlockRows));
    std::vector<Matrix> sums(shares.size());
    std::vector<Block> blocks(shares.members(host));
    for (Matrix& part : sums) part.setZero(columns(), width);
    for (Block& block : blocks) block = Block(columns(), block_rows());
    shares.each_block(host, [&](Index block, Index share, Index member) {
      load(block * kBlockRows, kBlockRows, blocks[member]);
      add(block * kBlockRows, blocks[member], sums[share]);
    });
    for (Index share = 1; share < shares.size(); ++share) sums[0] += sums[share];
    return std::move(sums[0]);
  }
};

}  // namespace lvq

#endif
