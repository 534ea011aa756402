#ifndef LVQ_DATA_TABLE_H
#define LVQ_DATA_TABLE_H

#include <vector>

#include "../algebra.h"
#include "../host.h"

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

  // Calls visit(first row, block) for every block, in order.
  template <class Visit>
  void each_block(const Host& host, Visit visit) const {
    Block block(columns(), block_rows());
    for (Index first = 0; first < rows; first += kBlockRows) {
      host.poll();
      load(first, kBlockRows, block);
      visit(first, block);
    }
  }
};

// Each row's class, as a rank counted from 0, and its weight.
struct Targets {
  Eigen::Map<const Eigen::VectorXi> labels;
  Eigen::Map<const Vector> weights;
};

}  // namespace lvq

#endif
