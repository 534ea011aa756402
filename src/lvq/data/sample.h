#ifndef LVQ_DATA_SAMPLE_H
#define LVQ_DATA_SAMPLE_H

#include <vector>

#include "table.h"

namespace lvq {

// Calls visit(first row, block) for the table in blocks of `size` rows, in the coordinates that the
// columns of `basis` give. An empty basis keeps the table's own.
template <class Visit>
void each_rotated_block(const Table& table, const Matrix& basis, Index size, const Host& host,
                        Visit visit) {
  size = std::min(size, table.rows);
  Block plain(basis.size() == 0 ? 0 : table.columns(), size);
  for (Index first = 0; first < table.rows; first += size) {
    host.poll();
    Block block(basis.size() == 0 ? table.columns() : basis.cols(), size);
    if (basis.size() == 0) {
      table.load(first, size, block);
    } else {
      table.load(first, size, plain);
      kernels().multiply(columns_of(basis), plain, Shape::full, block);
    }
    visit(first, block);
  }
}

// The training rows as the kernels want them: the only copy that batch training makes.
struct Sample {
  Sample(const Table& table, const Matrix& basis, Index size, const Host& host)
      : block_rows(std::min(size, table.rows)) {
    each_rotated_block(table, basis, size, host,
                       [&](Index, Block& block) { blocks.push_back(std::move(block)); });
  }

  Index size() const { return static_cast<Index>(blocks.size()); }

  Index block_rows;
  std::vector<Block> blocks;
};

// The training rows as the columns of a matrix, for those who visit them one at a time.
inline Matrix points_of(const Table& table, const Matrix& basis, const Host& host) {
  Matrix points(basis.size() == 0 ? table.columns() : basis.cols(), table.rows);
  each_rotated_block(table, basis, kBlockRows, host, [&](Index first, Block& block) {
    points.middleCols(first, block.count()) = view(block).transpose();
  });
  return points;
}

}  // namespace lvq

#endif
