#ifndef LVQ_DATA_SAMPLE_H
#define LVQ_DATA_SAMPLE_H

#include <vector>

#include "table.h"

namespace lvq {

// Reads blocks of a table, in the coordinates that the columns of `basis` give. An empty basis
// keeps the table's. Each thread has its own reader.
class BlockReader {
 public:
  BlockReader(const Table& table, const Matrix& basis, Index size)
      : table_(table),
        basis_(basis),
        size_(std::min(size, table.rows)),
        plain_(rotates() ? table.columns() : 0, size_) {}

  Block new_block() const { return {rotates() ? basis_.cols() : table_.columns(), size_}; }

  void read(Index number, Block& block) {
    table_.load(number * size_, size_, rotates() ? plain_ : block);
    if (rotates()) kernels().multiply(columns_of(basis_), plain_, Shape::full, block);
  }

 private:
  bool rotates() const { return basis_.size() > 0; }

  const Table& table_;
  const Matrix& basis_;
  Index size_;
  Block plain_;
};

// Calls visit(first row, block) for the table in blocks of `size` rows, on any of the host's
// threads.
template <class Visit>
void each_rotated_block(const Table& table, const Matrix& basis, Index size, const Host& host,
                        Visit visit) {
  Team team(host, divide_up(table.rows, size));
  std::vector<BlockReader> readers;
  for (Index member = 0; member < team.size(); ++member) readers.emplace_back(table, basis, size);
  team.run([&](Index task, Index member) {
    team.checkpoint(member);
    Block block = readers[member].new_block();
    readers[member].read(task, block);
    visit(task * size, block);
  });
}

// The source of the training rows' blocks. It keeps them, which is the one copy that batch training
// makes, unless they would be padded to whole registers: then it reads each when it is needed.
class Sample {
 public:
  // Where one thread has its blocks read.
  struct Cursor {
    BlockReader reader;
    Block block;
  };

  Sample(const Table& table, Matrix basis, Index size, const Host& host)
      : table_(table), basis_(std::move(basis)), block_rows_(std::min(size, table.rows)) {
    if (size < table.rows && size % kLaneStep != 0) return;
    kept_.resize(this->size());
    each_rotated_block(table, basis_, size, host,
                       [&](Index first, Block& block) { kept_[first / size] = std::move(block); });
  }

  Index size() const { return divide_up(table_.rows, block_rows_); }
  Index block_rows() const { return block_rows_; }

  Cursor cursor() const {
    BlockReader reader(table_, basis_, kept_.empty() ? block_rows_ : 0);
    Block block = reader.new_block();
    return {std::move(reader), std::move(block)};
  }

  const Block& block(Index number, Cursor& cursor) const {
    if (!kept_.empty()) return kept_[number];
    cursor.reader.read(number, cursor.block);
    return cursor.block;
  }

 private:
  Table table_;
  Matrix basis_;
  Index block_rows_;
  std::vector<Block> kept_;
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
