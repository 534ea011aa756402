// The smooth penalties. Each term returns its value at the model's parameters, and adds its
// gradient.
#ifndef LVQ_OBJECTIVE_PENALTY_H
#define LVQ_OBJECTIVE_PENALTY_H

#include <cmath>
#include <limits>

#include "../model/model.h"

namespace lvq {

// The weight of each term, and the anchor that they hold the model near.
struct Penalties {
  double prototypes, metric, offsets, log_det, chain, roughness;
  Matrix anchor_prototypes;
  Matrix anchor_omega;
  Vector anchor_offsets;
  Matrix anchor_log_slopes;
};

namespace terms {

inline double prototypes(const Model& model, const Penalties& p, Vector& gradient) {
  const auto shift = model.prototypes - p.anchor_prototypes;
  model.prototypes_in(gradient) += 2 * p.prototypes * shift;
  return p.prototypes * shift.squaredNorm();
}

// Local metrics are held near their mean, and that near the anchor.
inline double metric(const Model& model, const Penalties& p, Vector& gradient) {
  if (model.learnt_metrics() == 0) return 0;
  if (model.metrics() == 1) {
    model.metric_in(gradient, 0) += 2 * p.metric * (model.omega(0) - p.anchor_omega);
    return p.metric * (model.omega(0) - p.anchor_omega).squaredNorm();
  }
  const double share = 1 / static_cast<double>(model.metrics());
  Matrix mean = model.omega(0);
  for (Index g = 1; g < model.metrics(); ++g) mean += model.omega(g);
  mean *= share;
  double value = (mean - p.anchor_omega).squaredNorm();
  for (Index g = 0; g < model.metrics(); ++g) {
    value += (model.omega(g) - mean).squaredNorm();
    model.metric_in(gradient, g) +=
        2 * p.metric * (model.omega(g) - mean + share * (mean - p.anchor_omega));
  }
  return p.metric * value;
}

inline double offsets(const Model& model, const Penalties& p, Vector& gradient) {
  if (!model.learns.offsets) return 0;
  model.offsets_in(gradient) += 2 * p.offsets * (model.offsets - p.anchor_offsets);
  return p.offsets * (model.offsets - p.anchor_offsets).squaredNorm();
}

// -log det(Omega Omega') / 2
inline double log_det(const Model& model, const Penalties& p, Vector& gradient) {
  double value = 0;
  for (Index g = 0; g < model.learnt_metrics() && p.log_det > 0; ++g) {
    const Eigen::LLT<Matrix> factor(model.omega(g) * model.omega(g).transpose());
    if (factor.info() != Eigen::Success) return std::numeric_limits<double>::infinity();
    value -= factor.matrixLLT().diagonal().array().log().sum();
    model.metric_in(gradient, g) -= p.log_det * factor.solve(model.omega(g));
  }
  return p.log_det * value;
}

// The squared second differences of the mean prototypes of the classes that have any.
inline double chain(const Model& model, const Penalties& p, Vector& gradient) {
  if (p.chain == 0) return 0;
  std::vector<Index> starts{0};
  for (Index k = 1; k <= model.size(); ++k) {
    if (k == model.size() || model.labels[k] != model.labels[k - 1]) starts.push_back(k);
  }
  const auto count = [&](std::size_t c) { return starts[c + 1] - starts[c]; };
  const auto mean = [&](std::size_t c) -> Vector {
    return model.prototypes.middleCols(starts[c], count(c)).rowwise().mean();
  };
  double value = 0;
  for (std::size_t c = 0; c + 3 < starts.size(); ++c) {
    const Vector bend = mean(c) - 2 * mean(c + 1) + mean(c + 2);
    value += bend.squaredNorm();
    for (std::size_t i = c; i < c + 3; ++i) {
      const double factor = (i == c + 1 ? -4 : 2) * p.chain / static_cast<double>(count(i));
      model.prototypes_in(gradient).middleCols(starts[i], count(i)).colwise() += factor * bend;
    }
  }
  return p.chain * value;
}

// On the curves' log slopes, less the anchor's, and on their changes.
inline double roughness(const Model& model, const Penalties& p, Vector& gradient) {
  constexpr double kLevel = 0.3;
  if (model.curves.size() == 0) return 0;
  const Matrix a = model.curves.parameters() - p.anchor_log_slopes;
  const Matrix changes = a.bottomRows(kSegments - 1) - a.topRows(kSegments - 1);
  auto slope = model.curves_in(gradient);
  slope += 2 * p.roughness * kLevel * a;
  slope.bottomRows(kSegments - 1) += 2 * p.roughness * changes;
  slope.topRows(kSegments - 1) -= 2 * p.roughness * changes;
  return p.roughness * (changes.squaredNorm() + kLevel * a.squaredNorm());
}

}  // namespace terms

inline double add_penalties(const Model& model, const Penalties& penalties, Vector& gradient) {
  double value = 0;
  for (const auto term : {terms::prototypes, terms::metric, terms::offsets, terms::log_det,
                          terms::chain, terms::roughness}) {
    value += term(model, penalties, gradient);
  }
  return value;
}

}  // namespace lvq

#endif
