#ifndef LVQ_SOLVERS_WAYPOINT_H
#define LVQ_SOLVERS_WAYPOINT_H

#include <deque>

#include "../objective/objective.h"
#include "history.h"

namespace lvq {

// Waypoint averaging (Papari, Bunte and Biehl): steps of fixed length, one for the prototypes and
// one for the metric. When the mean of the last positions beats the next step, the search is
// circling a minimum, so it jumps there and shortens its steps.
inline Vector waypoint(Objective& objective, const SolverSettings& settings, History& history) {
  constexpr std::size_t kWaypoints = 3;
  constexpr double kShortening = 2.0 / 3;
  const Index split = objective.prototype_size();
  const Index rest = objective.size() - split;
  Vector position = Vector::Zero(objective.size());
  Vector gradient;
  Vector mean_gradient;
  std::deque<Vector> waypoints;
  double length = 1;

  double cost = objective(position, gradient);
  while (history.record(cost)) {
    history.converged = history.settled(3 * kWaypoints, settings.tolerance);
    if (history.converged || history.epochs() == settings.epochs) break;
    objective.anneal(static_cast<double>(history.epochs()) / settings.epochs);
    waypoints.push_back(position);
    position.head(split) -= length * settings.prototype_rate * gradient.head(split).normalized();
    position.tail(rest) -= length * settings.metric_rate * gradient.tail(rest).normalized();
    cost = objective(position, gradient);
    if (waypoints.size() < kWaypoints) continue;

    Vector mean = Vector::Zero(objective.size());
    for (const Vector& past : waypoints) mean += past / kWaypoints;
    waypoints.pop_front();
    const double mean_cost = objective(mean, mean_gradient);
    if (mean_cost < cost) {
      position = mean;
      gradient = mean_gradient;
      cost = mean_cost;
      length *= kShortening;
      waypoints.clear();
    }
  }
  return position;
}

}  // namespace lvq

#endif
