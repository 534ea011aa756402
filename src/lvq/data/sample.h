#ifndef LVQ_DATA_SAMPLE_H
#define LVQ_DATA_SAMPLE_H

#include <vector>

#include "table.h"

namespace lvq {

// Calls visit(first row, block) for the table in blocks of `size` rows, on any of the host's
// threads, in the coordinates that the columns of `basis` give. An empty basis keeps the table's.
template <class Visit>
void each_rotated_block(const Table& table, const Matrix& basis, Index size, const Host& host,
                        Visit visit) {
  const bool rotate = basis.size() > 0;
  Team team(host, divide_up(table.rows, size));
  std::vector<Block> plain;
  for (Index member = 0; rotate && member < team.size(); ++member) {
    plain.emplace_back(table.columns(), std::min(size, table.rows));
  }
  team.run([&](Index task, Index member) {
    team.checkpoint(member);
    Block block(rotate ? basis.cols() : table.columns(), std::min(size, table.rows));
    table.load(task * size, size, rotate ? plain[member] : block);
    if (rotate) kernels().multiply(columns_of(basis), plain[member], Shape::full, block);
    visit(task * size, block);
  });
}

// The training rows as the kernels want them: the only copy that batch training makes.
struct Sample {
  Sample(const Table& table, const Matrix& basis, Index size, const Host& host)
      : block_rows(std::min(size, table.rows)), blocks(divide_up(table.rows, size)) {
    each_rotated_block(table, basis, size, host,
                       [&](Index first, Block& block) { blocks[first / size] = std::move(block); });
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
