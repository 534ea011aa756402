// Weighted k-means without random numbers: split the widest cluster along its leading principal
// direction until there are enough, then refine them all.
#ifndef LVQ_DATA_KMEANS_H
#define LVQ_DATA_KMEANS_H

#include <vector>

#include "../base/nearest.h"
#include "sample.h"

namespace lvq {

class KMeans {
 public:
  KMeans(const Table& table, const VectorIn& weights, const Host& host)
      : points_(points_of(table, Matrix(), host)),
        sample_(table, Matrix(), kBlockRows, host),
        weights_(weights),
        host_(host),
        cluster_(table.rows, 0) {}

  // One centre a column: fewer than wanted if the distinct points run out.
  Matrix centres(Index wanted) {
    recentre(1);
    while (centres_.cols() < wanted && split_widest()) recentre(centres_.cols() + 1);
    for (int sweep = 0; sweep < kSweeps && reassign(); ++sweep) recentre(centres_.cols());
    return centres_;
  }

 private:
  static constexpr int kSweeps = 10;
  static constexpr int kPowerSteps = 8;

  double distance(Index i, Index k) const {
    return (points_.col(i) - centres_.col(k)).squaredNorm();
  }

  // A cluster that has lost all its points keeps its centre.
  void recentre(Index count) {
    Matrix sums = Matrix::Zero(points_.rows(), count);
    Vector totals = Vector::Zero(count);
    for (Index i = 0; i < points_.cols(); ++i) {
      sums.col(cluster_[i]) += weights_[i] * points_.col(i);
      totals[cluster_[i]] += weights_[i];
    }
    for (Index k = 0; k < count; ++k) {
      sums.col(k) = totals[k] > 0 ? Vector(sums.col(k) / totals[k]) : Vector(centres_.col(k));
    }
    centres_ = sums;
  }

  bool split_widest() {
    Vector scatter = Vector::Zero(centres_.cols());
    for (Index i = 0; i < points_.cols(); ++i) {
      scatter[cluster_[i]] += weights_[i] * distance(i, cluster_[i]);
    }
    Index widest = 0;
    if (!(scatter.maxCoeff(&widest) > 0)) return false;
    std::vector<Index> members;
    for (Index i = 0; i < points_.cols(); ++i) {
      if (cluster_[i] == widest) members.push_back(i);
    }
    const Vector direction = leading_direction(members, widest);
    std::vector<Index> leaving;
    for (const Index i : members) {
      if ((points_.col(i) - centres_.col(widest)).dot(direction) < 0) leaving.push_back(i);
    }
    if (leaving.empty() || leaving.size() == members.size()) return false;
    for (const Index i : leaving) cluster_[i] = centres_.cols();
    return true;
  }

  // Power iteration from the farthest member, which no order of rows or columns changes.
  Vector leading_direction(const std::vector<Index>& members, Index k) const {
    Matrix offsets(points_.rows(), members.size());
    Vector weights(members.size());
    for (Index i = 0; i < weights.size(); ++i) {
      offsets.col(i) = points_.col(members[i]) - centres_.col(k);
      weights[i] = weights_[members[i]];
    }
    Index farthest = 0;
    offsets.colwise().squaredNorm().maxCoeff(&farthest);
    Vector direction = offsets.col(farthest);
    for (int step = 0; step < kPowerSteps; ++step) {
      host_.poll();
      const Vector scores = weights.cwiseProduct(offsets.transpose() * direction);
      direction = (offsets * scores).normalized();
    }
    return direction;
  }

  bool reassign() {
    const std::vector<Index> before = cluster_;
    Block distances(centres_.cols(), sample_.block_rows());
    BlockNearest nearest;
    auto cluster = cluster_.begin();
    Sample::Cursor cursor = sample_.cursor();
    for (Index number = 0; number < sample_.size(); ++number) {
      host_.poll();
      const Block& block = sample_.block(number, cursor);
      distances.reshape(centres_.cols(), block.count());
      kernels().distances(columns_of(centres_), block, 0, distances);
      nearest.search(distances);
      for (Index i = 0; i < block.count(); ++i, ++cluster) {
        if (nearest.winner(i).found()) *cluster = nearest.winner(i).prototype;
      }
    }
    return cluster_ != before;
  }

  Matrix points_;  // one a column
  Sample sample_;  // the same, for the kernels
  Vector weights_;
  const Host& host_;
  std::vector<Index> cluster_;
  Matrix centres_;
};

}  // namespace lvq

#endif
