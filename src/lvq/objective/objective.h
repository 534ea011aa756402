#ifndef LVQ_OBJECTIVE_OBJECTIVE_H
#define LVQ_OBJECTIVE_OBJECTIVE_H

#include "../base/settings.h"
#include "data_cost.h"
#include "penalty.h"
#include "sparsity.h"

namespace lvq {

// The preconditioner: how far a unit of search moves a parameter. For the offsets it is 1, and
// 0 holds a parameter.
struct Steps {
  Vector prototypes;  // for each variable
  Vector metric;      // for each column of Omega
  double curves;
};

struct ObjectiveSettings {
  Settings rule;
  Penalties penalties;
  Steps steps;
  std::vector<int> sparse_groups;  // see Sparsity; empty for none
  Vector sparse_weights;
};

// The penalised cost for a unit of weight, as a function of a search position that starts at zero.
// It hides blocks, threads, penalties, preconditioning and the metric's constraint from the
// solvers.
class Objective {
 public:
  Objective(Model& model, DataCost& data, double total_weight, const ObjectiveSettings& settings)
      : model_(model),
        data_(data),
        penalties_(settings.penalties),
        sparsity_(model, settings.sparse_groups, settings.sparse_weights),
        batches_(data.batches()),
        total_weight_(total_weight),
        norms_(model.learns.metric == MetricFreedom::shape ? model.metrics() : 0),
        origin_(model.parameters()),
        steps_(Vector::Ones(origin_.size())),
        metric_step_(settings.steps.metric[0]) {
    model.prototypes_in(steps_).colwise() = settings.steps.prototypes;
    model.curves_in(steps_).setConstant(settings.steps.curves);
    for (Index g = 0; g < model.learnt_metrics(); ++g) {
      model.metric_in(steps_, g).rowwise() = settings.steps.metric.transpose();
    }
  }

  Index size() const { return origin_.size(); }
  Index prototype_size() const { return model_.prototypes.size(); }
  Index batches() const { return batches_; }
  bool anneals() { return data_.anneals(); }
  void anneal(double progress) { data_.anneal(progress); }

  double operator()(const Vector& position, Vector& gradient) {
    return evaluate(position, 0, batches_, gradient);
  }

  // An unbiased estimate from one batch.
  double estimate(const Vector& position, Index batch, Vector& gradient) {
    return evaluate(position, batch, batch + 1, gradient);
  }

  // The proximal part of a step that followed `gradient` for `length`. Sparsity trains in the
  // columns, where all of Omega has the same step.
  void settle(const Vector& from, const Vector& gradient, double length, Vector& to) {
    if (!sparsity_.active()) return;
    place(from, before_);
    place(to, parameters_);
    const double norm = norms_.size() > 0 ? model_.metric_in(before_, 0).norm() : 1;
    sparsity_.settle(before_, gradient,
                     length * metric_step_ * metric_step_ / (total_weight_ * norm), parameters_);
    to = (steps_.array() > 0).select((parameters_ - origin_).cwiseQuotient(steps_), 0);
  }

  // The norm of all the metrics together.
  double metric_size(const Vector& position) {
    place(position, before_);
    double square = 0;
    for (Index g = 0; g < model_.learnt_metrics(); ++g) {
      square += model_.metric_in(before_, g).squaredNorm();
    }
    return std::sqrt(square);
  }

  // Sets the model. A metric whose shape alone is learnt is U / |U| for the position's U.
  void move_to(const Vector& position) {
    place(position, parameters_);
    for (Index g = 0; g < norms_.size(); ++g) {
      norms_[g] = model_.metric_in(parameters_, g).norm();
      model_.metric_in(parameters_, g) *= 1 / norms_[g];
    }
    model_.set(parameters_);
  }

 private:
  void place(const Vector& position, Vector& parameters) const {
    parameters = origin_ + steps_.cwiseProduct(position);
    if (sparsity_.active()) sparsity_.snap(parameters);
  }

  double evaluate(const Vector& position, Index begin, Index end, Vector& gradient) {
    move_to(position);
    gradient.resize(size());
    const double inflation = static_cast<double>(batches_) / static_cast<double>(end - begin);
    double cost = inflation * data_.evaluate(begin, end, gradient);
    if (inflation > 1) gradient *= inflation;
    cost += add_penalties(model_, penalties_, gradient);
    if (sparsity_.active()) cost += sparsity_.add(parameters_, gradient);
    constrain(gradient);
    gradient = gradient.cwiseProduct(steps_) * (1 / total_weight_);
    return cost / total_weight_;
  }

  // Takes from each metric's gradient the part along which it may not move.
  void constrain(Vector& gradient) const {
    if (model_.learns.metric == MetricFreedom::all) return;
    for (Index g = 0; g < model_.learnt_metrics(); ++g) {
      auto slope = model_.metric_in(gradient, g);
      const auto omega = model_.metric_in(parameters_, g);
      const double outward = slope.cwiseProduct(omega).sum();
      if (model_.learns.metric == MetricFreedom::shape) {
        slope = (slope - outward * omega) * (1 / norms_[g]);
      } else {
        slope = omega * (outward / omega.squaredNorm());
      }
    }
  }

  Model& model_;
  DataCost& data_;
  const Penalties& penalties_;
  Sparsity sparsity_;
  Index batches_;
  double total_weight_;
  Vector norms_;  // one for each metric that is held at trace 1
  Vector origin_;
  Vector steps_;
  double metric_step_;
  Vector parameters_, before_;
};

}  // namespace lvq

#endif
