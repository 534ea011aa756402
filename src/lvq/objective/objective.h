#ifndef LVQ_OBJECTIVE_OBJECTIVE_H
#define LVQ_OBJECTIVE_OBJECTIVE_H

#include "data_cost.h"
#include "penalty.h"

namespace lvq {

struct ObjectiveSettings {
  Settings rule;
  PenaltySettings penalty;
  bool learn_metric;
  Vector prototype_steps;  // the preconditioner: how far a unit of search moves each variable
  Vector metric_steps;     // and each column of Omega
};

// The penalised cost for a unit of weight, as a function of a search position that starts at zero.
// It hides blocks, threads, penalties, preconditioning and the trace constraint from the solvers.
class Objective {
 public:
  Objective(Model& model, const Sample& sample, const Targets& targets,
            const ObjectiveSettings& settings, const Host& host)
      : model_(model),
        data_(model, sample, targets, settings.rule, settings.learn_metric, host),
        penalty_(model, settings.penalty),
        batches_(sample.size()),
        total_weight_(targets.weights.sum()),
        norms_(settings.learn_metric ? model.metrics() : 0),
        origin_(model.parameters().head(settings.learn_metric ? model.parameter_count()
                                                              : model.prototypes.size())),
        steps_(origin_.size()) {
    model.prototype_part(steps_).colwise() = settings.prototype_steps;
    for (Index g = 0; g < norms_.size(); ++g) {
      model.metric_part(steps_, g).rowwise() = settings.metric_steps.transpose();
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

  // Sets the model, with Omega = U / |U| for the position's U.
  void move_to(const Vector& position) {
    parameters_ = origin_ + steps_.cwiseProduct(position);
    for (Index g = 0; g < norms_.size(); ++g) {
      norms_[g] = model_.metric_part(parameters_, g).norm();
      model_.metric_part(parameters_, g) *= 1 / norms_[g];
    }
    model_.set(parameters_);
  }

 private:
  double evaluate(const Vector& position, Index begin, Index end, Vector& gradient) {
    move_to(position);
    gradient.resize(size());
    const double inflation = static_cast<double>(batches_) / static_cast<double>(end - begin);
    double cost = inflation * data_.evaluate(begin, end, gradient);
    if (inflation > 1) gradient *= inflation;
    cost += penalty_.add(gradient);
    for (Index g = 0; g < norms_.size(); ++g) {
      auto slope = model_.metric_part(gradient, g);
      const auto omega = model_.metric_part(parameters_, g);
      slope = (slope - slope.cwiseProduct(omega).sum() * omega) * (1 / norms_[g]);
    }
    gradient = gradient.cwiseProduct(steps_) * (1 / total_weight_);
    return cost / total_weight_;
  }

  Model& model_;
  DataCost data_;
  Penalty penalty_;
  Index batches_;
  double total_weight_;
  Vector norms_;  // one for each metric that is learnt
  Vector origin_;
  Vector steps_;
  Vector parameters_;
};

}  // namespace lvq

#endif
