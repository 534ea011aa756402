#ifndef LVQ_SOLVERS_BATCHES_H
#define LVQ_SOLVERS_BATCHES_H

#include "../data/slots.h"
#include "shuffle.h"

namespace lvq {

struct LabelledSlots {
  SlotRows rows;
  Targets targets;
};

// Batches in which a row turns up as often as its weight says, and otherwise once an epoch.
class Batches {
 public:
  Batches(const LabelledSlots& data, Index size, unsigned seed)
      : data_(data),
        shuffler_(data.rows.size(), seed),
        unit_(data.targets.weights.mean()),
        rows_(size),
        labels_(size),
        weights_(Vector::Constant(size, 1 / static_cast<double>(size))),
        soft_(data.targets.soft.rows(), size) {}

  SlotBatch next() {
    for (Index i = 0; i < labels_.size(); ++i) {
      if (drawn_.empty()) draw_epoch();
      const int at = drawn_.back();
      drawn_.pop_back();
      rows_[i] = at;
      labels_[i] = data_.targets.labels[at];
      if (data_.targets.is_soft()) soft_.col(i) = data_.targets.soft.col(at);
    }
    return data_.rows.batch(rows_.data(), labels_.size());
  }

  Targets targets() const {
    return {{labels_.data(), labels_.size()},
            {weights_.data(), weights_.size()},
            {soft_.data(), soft_.rows(), soft_.cols()}};
  }

 private:
  void draw_epoch() {
    double owed = 0.5;
    for (const int at : shuffler_.next()) {
      for (owed += data_.targets.weights[at] / unit_; owed >= 1; owed -= 1) drawn_.push_back(at);
    }
    // The copies of a heavy row must not share a batch.
    if (std::adjacent_find(drawn_.begin(), drawn_.end()) != drawn_.end()) shuffler_.shuffle(drawn_);
  }

  const LabelledSlots& data_;
  Shuffler shuffler_;
  double unit_;
  std::vector<int> drawn_, rows_;
  Eigen::VectorXi labels_;
  Vector weights_;
  Matrix soft_;
};

}  // namespace lvq

#endif
