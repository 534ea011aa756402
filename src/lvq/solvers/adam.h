#ifndef LVQ_SOLVERS_ADAM_H
#define LVQ_SOLVERS_ADAM_H

#include "../objective/objective.h"
#include "history.h"
#include "shuffle.h"

namespace lvq {

// Mini-batch Adam, with rates that fall linearly to zero. An epoch's cost is the mean of its
// batches' estimates.
inline Vector adam(Objective& objective, const SolverSettings& settings, History& history) {
  constexpr double kMeanDecay = 0.9;
  constexpr double kSquareDecay = 0.999;
  Vector position = Vector::Zero(objective.size());
  Vector gradient;
  Eigen::ArrayXd mean = position;
  Eigen::ArrayXd square = position;
  Eigen::ArrayXd rates = Eigen::ArrayXd::Constant(objective.size(), settings.metric_rate);
  rates.head(objective.prototype_size()) = settings.prototype_rate;

  const auto batches = static_cast<double>(objective.batches());
  const double steps = settings.epochs * batches;
  Shuffler shuffler(objective.batches(), settings.seed);
  double cost = objective(position, gradient);
  for (double step = 0; history.record(cost) && history.epochs() < settings.epochs;) {
    objective.anneal(step / steps);
    cost = 0;
    for (const int batch : shuffler.next()) {
      cost += objective.estimate(position, batch, gradient) / batches;
      mean = kMeanDecay * mean + (1 - kMeanDecay) * gradient.array();
      square = kSquareDecay * square + (1 - kSquareDecay) * gradient.array().square();
      const double schedule = 1 - step / steps;
      step += 1;
      const double unbias =
          std::sqrt(1 - std::pow(kSquareDecay, step)) / (1 - std::pow(kMeanDecay, step));
      position.array() -= schedule * unbias * rates * mean / (square.sqrt() + 1e-10);
    }
  }
  history.converged = history.settled(1, settings.tolerance);
  return position;
}

}  // namespace lvq

#endif
