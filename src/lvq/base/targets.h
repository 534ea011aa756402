#ifndef LVQ_BASE_TARGETS_H
#define LVQ_BASE_TARGETS_H

#include "algebra.h"

namespace lvq {

// Each row's class, as a rank counted from 0, and its weight. Soft targets give it a share in every
// class, one row of data a column.
struct Targets {
  using Labels = Eigen::Map<const Eigen::VectorXi>;
  using Weights = Eigen::Map<const Vector>;
  using Soft = Eigen::Map<const Matrix>;

  Targets(const Labels& row_labels, const Weights& row_weights,
          const Soft& shares = {nullptr, 0, 0})
      : labels(row_labels), weights(row_weights), soft(shares) {}

  bool is_soft() const { return soft.size() > 0; }

  // Calls visit(class, share) for each class that has a share of the row.
  template <class Visit>
  void each_class(Index row, Visit visit) const {
    if (!is_soft()) return visit(labels[row], 1.0);
    for (int c = 0; c < soft.rows(); ++c) {
      if (soft(c, row) > 0) visit(c, soft(c, row));
    }
  }

  Labels labels;
  Weights weights;
  Soft soft;
};

}  // namespace lvq

#endif
