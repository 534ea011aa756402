#ifndef LVQ_RULES_OLVQ1_H
#define LVQ_RULES_OLVQ1_H

#include "hebbian.h"

namespace lvq {

// The Hebbian rule with a rate for each prototype, which falls when it is right and rises, up to
// the first rate, when it is wrong.
class OptimisedRule : public HebbianRule {
 public:
  OptimisedRule(const Classes& classes, const Settings& settings)
      : HebbianRule(classes, settings),
        first_rate_(settings.number("first_rate")),
        rates_(classes.prototypes(), first_rate_) {}

  double step(Distances d, int label, double weight, Pulls& pulls) override {
    pull(d, label, pulls);
    if (pulls.empty()) return 0;
    double& rate = rates_[pulls.back().prototype];
    // What `weight` attractions in a row come to. It never carries a prototype past the row.
    const double size = weight * rate / (1 + (weight - 1) * std::min(rate, 1.0));
    const double divisor = 1 + (pulls.back().strength > 0 ? weight : -weight) * rate;
    rate = rate < first_rate_ * divisor ? rate / divisor : first_rate_;
    return size / first_rate_;
  }

 private:
  double first_rate_;
  std::vector<double> rates_;
};

}  // namespace lvq

#endif
