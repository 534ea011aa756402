#ifndef LVQ_RULES_GAS_H
#define LVQ_RULES_GAS_H

#include "contest.h"
#include "rule.h"

namespace lvq {

// The margin rule with neural-gas cooperation: every right prototype takes the winner's place in
// turn, with a weight that falls with its order of distance. The range shrinks geometrically.
class GasRule : public Rule {
 public:
  GasRule(const Classes& classes, const Settings& settings)
      : Rule(classes),
        contest_(settings),
        range_(settings.number("gas_range")),
        last_range_(std::min(range_, settings.number("last_gas_range"))),
        decay_(std::exp(-1 / range_)) {}

  bool anneals() const override { return true; }

  void anneal(double progress) override {
    decay_ = std::exp(-1 / (range_ * std::pow(last_range_ / range_, progress)));
  }

  double pull(Distances d, int label, Pulls& pulls) override {
    const Neighbour wrong = classes_.nearest_outside(d, label);
    if (!wrong.found() || !classes_.nearest_in(d, label).found()) return contest_(1, 0).cost;
    right_.clear();
    double total = 0;
    for (int k = classes_.begin(label); k < classes_.end(label); ++k) {
      right_.push_back({k, d[k]});
      total = 1 + decay_ * total;
    }
    std::stable_sort(right_.begin(), right_.end());
    double share = 1 / total;
    double cost = 0;
    double push = 0;
    for (const Neighbour& right : right_) {
      const Outcome outcome = contest_(right.distance, wrong.distance);
      pulls.emplace_back(right.prototype, share * outcome.right);
      cost += share * outcome.cost;
      push += share * outcome.wrong;
      share *= decay_;
    }
    pulls.emplace_back(wrong.prototype, push);
    return cost;
  }

 private:
  Contest contest_;
  double range_;
  double last_range_;
  double decay_;
  std::vector<Neighbour> right_;
};

}  // namespace lvq

#endif
