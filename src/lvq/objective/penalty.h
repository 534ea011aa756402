#ifndef LVQ_OBJECTIVE_PENALTY_H
#define LVQ_OBJECTIVE_PENALTY_H

#include <cmath>
#include <limits>

#include "../model.h"

namespace lvq {

struct PenaltySettings {
  double metric;      // on the squared distance of Omega from the anchor's
  double prototypes;  // on the summed squared distances of the prototypes from the anchor's
  double log_det;     // on -log det(Omega Omega') / 2
  Matrix anchor_prototypes;
  Matrix anchor_omega;
};

// Holds a model near its anchor. Local metrics are held near their mean, and that near the anchor.
class Penalty {
 public:
  Penalty(const Model& model, const PenaltySettings& settings)
      : model_(model), settings_(settings) {}

  // Returns the penalty at the model's parameters, and adds its gradient. A gradient without room
  // for the metrics means that they are fixed.
  double add(Vector& gradient) const {
    const auto shift = model_.prototypes - settings_.anchor_prototypes;
    model_.prototype_part(gradient) += 2 * settings_.prototypes * shift;
    const double value = settings_.prototypes * shift.squaredNorm();
    if (gradient.size() == shift.size()) return value;
    return value + add_shrinkage(gradient) + (settings_.log_det > 0 ? add_log_det(gradient) : 0);
  }

 private:
  const Matrix& omega(Index g) const { return model_.groups[g].metric->parameters(); }

  Matrix mean_metric() const {
    Matrix sum = omega(0);
    for (Index g = 1; g < model_.metrics(); ++g) sum += omega(g);
    return sum * (1 / static_cast<double>(model_.metrics()));
  }

  double add_shrinkage(Vector& gradient) const {
    const Matrix mean = mean_metric();
    const double share = 1 / static_cast<double>(model_.metrics());
    double value = (mean - settings_.anchor_omega).squaredNorm();
    for (Index g = 0; g < model_.metrics(); ++g) {
      value += (omega(g) - mean).squaredNorm();
      model_.metric_part(gradient, g) +=
          2 * settings_.metric * (omega(g) - mean + share * (mean - settings_.anchor_omega));
    }
    return settings_.metric * value;
  }

  double add_log_det(Vector& gradient) const {
    double value = 0;
    for (Index g = 0; g < model_.metrics(); ++g) {
      const Eigen::LLT<Matrix> factor(omega(g) * omega(g).transpose());
      if (factor.info() != Eigen::Success) return std::numeric_limits<double>::infinity();
      value -= factor.matrixLLT().diagonal().array().log().sum();
      model_.metric_part(gradient, g) -= settings_.log_det * factor.solve(omega(g));
    }
    return settings_.log_det * value;
  }

  const Model& model_;
  const PenaltySettings& settings_;
};

}  // namespace lvq

#endif
