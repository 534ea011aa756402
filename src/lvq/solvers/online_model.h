#ifndef LVQ_SOLVERS_ONLINE_MODEL_H
#define LVQ_SOLVERS_ONLINE_MODEL_H

#include <vector>

#include "../model/model.h"
#include "../rules/rule.h"

namespace lvq {

// A model seen one row at a time. It caches Omega w, one prototype a lane.
class OnlineModel {
 public:
  explicit OnlineModel(Model& model)
      : model_(model),
        row_images_(model.outputs(), model.metrics()),
        group_distances_(1, model.size()),
        distances_(model.size()),
        image_(model.outputs()),
        shift_(model.inputs()) {
    Index largest = 0;
    for (const Group& group : model.groups) {
      images_.emplace_back(model.outputs(), group.count);
      largest = std::max(largest, group.count);
    }
    step_ = {0, Matrix(model.inputs(), largest), Matrix(model.outputs(), largest), Vector(largest),
             model.learns.metric == MetricFreedom::shape};
    refresh();
  }

  // Recomputes the cache, after any change that update() did not make.
  void refresh() {
    for (Index g = 0; g < model_.metrics(); ++g) {
      model_.groups[g].metric->refresh(prototypes_of(g), view(images_[g]));
    }
  }

  Distances distances(const VectorIn& x) {
    for (Index g = 0; g < model_.metrics(); ++g) {
      const Group& group = model_.groups[g];
      group.metric->apply(x, row_images_.col(g));
      kernels().distances({row_images_.col(g).data(), 1, 0, 1}, images_[g], 0, group_distances_);
      if (group.count == model_.size()) return {group_distances_.line(0), 1};
      std::copy_n(group_distances_.line(0), group.count, distances_.data() + group.first);
    }
    return {distances_.data(), 1};
  }

  // Applies the pulls of the row that distances() saw last. Prototypes and metric both step from
  // their old values.
  void update(const VectorIn& x, Pulls& pulls, double prototype_rate, double metric_rate) {
    if (model_.metrics() > 1) {
      std::sort(pulls.begin(), pulls.end(),
                [](Pull a, Pull b) { return a.prototype < b.prototype; });
    }
    for (auto begin = pulls.begin(); begin != pulls.end();) {
      const Index g = model_.group_of[begin->prototype];
      step_.count = 0;
      for (; begin != pulls.end() && model_.group_of[begin->prototype] == g; ++begin) {
        step_.sizes[step_.count] = metric_rate * begin->strength;
        move_prototype(g, x, begin->prototype, prototype_rate * begin->strength);
        ++step_.count;
      }
      if (metric_rate > 0) {
        model_.groups[g].metric->descend(step_, prototypes_of(g), view(images_[g]));
      }
    }
  }

 private:
  MatrixIn prototypes_of(Index g) const {
    return model_.prototypes.middleCols(model_.groups[g].first, model_.groups[g].count);
  }

  // Also notes the old difference in the metric's step.
  void move_prototype(Index g, const VectorIn& x, Index k, double size) {
    const Metric& metric = *model_.groups[g].metric;
    auto images = view(images_[g]);
    auto cached = images.row(k - model_.groups[g].first);
    step_.differences.col(step_.count) = x - model_.prototypes.col(k);
    step_.projections.col(step_.count) = row_images_.col(g) - cached.transpose();
    metric.apply_transposed(step_.projections.col(step_.count), shift_);
    model_.prototypes.col(k) += 2 * size * shift_;
    metric.apply(model_.prototypes.col(k), image_);
    cached = image_.transpose();
  }

  Model& model_;
  std::vector<Block> images_;
  Matrix row_images_;
  Block group_distances_;
  Vector distances_, image_, shift_;
  OnlineStep step_;
};

}  // namespace lvq

#endif
