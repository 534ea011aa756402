#ifndef LVQ_RULES_GAUSSIAN_H
#define LVQ_RULES_GAUSSIAN_H

#include <cmath>
#include <memory>

#include "rule.h"

namespace lvq {

// Shows another rule the Gaussian kernel's distance, 2 - 2 exp(-d / (2 variance)), in place of d.
class GaussianRule : public Rule {
 public:
  GaussianRule(Classes classes, std::unique_ptr<Rule> inner, double variance)
      : Rule(std::move(classes)),
        inner_(std::move(inner)),
        variance_(variance),
        seen_(classes_.prototypes()) {}

  bool anneals() const override { return inner_->anneals(); }
  void anneal(double progress) override { inner_->anneal(progress); }

  double pull(Distances d, int label, Pulls& pulls) override {
    for (int k = 0; k < classes_.prototypes(); ++k) {
      seen_[k] = -2 * std::expm1(-d[k] / (2 * variance_));
    }
    const std::size_t before = pulls.size();
    const double cost = inner_->pull({seen_.data(), 1}, label, pulls);
    for (std::size_t p = before; p < pulls.size(); ++p) {
      pulls[p].strength *= (1 - seen_[pulls[p].prototype] / 2) / variance_;
    }
    return cost;
  }

 private:
  std::unique_ptr<Rule> inner_;
  double variance_;
  std::vector<double> seen_;
};

}  // namespace lvq

#endif
