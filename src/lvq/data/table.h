#ifndef LVQ_DATA_TABLE_H
#define LVQ_DATA_TABLE_H

#include <vector>

#include "../base/shares.h"
#include "../base/targets.h"

namespace lvq {

// A view of the caller's columns. Rows are chosen and standardised as they are read, so that the
// input is never copied whole.
struct Table {
  std::vector<const double*> sources;
  Vector center;
  Vector scale;
  const int* chosen = nullptr;  // row numbers counted from 1, or null for all rows
  Index rows = 0;

  Index columns() const { return static_cast<Index>(sources.size()); }
  Index block_rows() const { return std::min(rows, kBlockRows); }

  void read(Index column, Index first, Index count, double* out) const {
    Eigen::Map<Eigen::ArrayXd> target(out, count);
    const double* source = sources[column];
    const double shift = center[column];
    const double factor = 1 / scale[column];
    if (chosen == nullptr) {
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
