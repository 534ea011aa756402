#ifndef LVQ_OBJECTIVE_SPARSITY_H
#define LVQ_OBJECTIVE_SPARSITY_H

#include <vector>

#include "../model/model.h"

namespace lvq {

// The group lasso on the columns of Omega, in all the metrics together. It has a kink wherever a
// group is zero, so it gives the least subgradient there, and a proximal step to land on it.
// Every vector here is laid out like the model's parameters.
class Sparsity {
 public:
  // `groups` holds each column's group, counted from 0, and `weights` each group's weight.
  Sparsity(const Model& model, std::vector<int> groups, const Vector& weights)
      : model_(model), groups_(std::move(groups)), weights_(weights) {}

  bool active() const { return !groups_.empty() && model_.learnt_metrics() > 0; }

  // Makes exact the zeros that a change of coordinates has blurred.
  void snap(Vector& parameters) const {
    const Sizes kept = (norms(parameters) > 1e-12).cast<double>();
    combine(parameters, kept, parameters, Sizes::Zero(kept.size()));
  }

  // Returns the penalty, and turns the gradient of all else into the whole's least subgradient.
  double add(const Vector& parameters, Vector& gradient) const {
    const Sizes sizes = norms(parameters);
    combine(gradient, (sizes > 0).select(1.0, shrinkage(norms(gradient), weights_)), parameters,
            (sizes > 0).select(weights_ / sizes, 0.0));
    return (weights_ * sizes).sum();
  }

  // A step from `from` to `to` followed the subgradient for `length`. This takes the penalty's part
  // of it again, implicitly: far from zero that changes little, and near zero it ends there.
  void settle(const Vector& from, const Vector& subgradient, double length, Vector& to) const {
    const Sizes reach = length * weights_;
    const Sizes sizes = norms(from);
    const Sizes slopes = norms(subgradient);
    combine(to, (sizes > 0 || slopes > 0).cast<double>(), from,
            (sizes > 0).select(reach / sizes, 0.0));
    combine(to, Sizes::Ones(sizes.size()), subgradient,
            (sizes == 0 && slopes > 0).select(-reach / slopes, 0.0));
    combine(to, shrinkage(norms(to), reach), to, Sizes::Zero(sizes.size()));
  }

 private:
  using Sizes = Eigen::ArrayXd;  // a number for each group

  static Sizes shrinkage(const Sizes& sizes, const Sizes& by) {
    return (sizes > by).select(1 - by / sizes, 0.0);
  }

  Sizes norms(const Vector& all) const {
    Sizes squares = Sizes::Zero(weights_.size());
    for (Index g = 0; g < model_.metrics(); ++g) {
      for (Index j = 0; j < model_.inputs(); ++j) {
        squares[groups_[j]] += model_.metric_in(all, g).col(j).squaredNorm();
      }
    }
    return squares.sqrt();
  }

  // a = keep a + add b, with a factor for each group.
  void combine(Vector& a, const Sizes& keep, const Vector& b, const Sizes& add) const {
    for (Index g = 0; g < model_.metrics(); ++g) {
      for (Index j = 0; j < model_.inputs(); ++j) {
        const int group = groups_[j];
        if (keep[group] == 1 && add[group] == 0) continue;
        auto column = model_.metric_in(a, g).col(j);
        column = keep[group] * column + add[group] * model_.metric_in(b, g).col(j);
      }
    }
  }

  const Model& model_;
  std::vector<int> groups_;
  Sizes weights_;
};

}  // namespace lvq

#endif
