#ifndef LVQ_RULES_LVQ2_H
#define LVQ_RULES_LVQ2_H

#include "hebbian.h"

namespace lvq {

// LVQ2.1: when just one of the two nearest prototypes is right, and the row lies in a window about
// their border, that one is attracted and the other repelled.
class WindowRule : public HebbianRule {
 public:
  WindowRule(const Classes& classes, const Settings& settings)
      : HebbianRule(classes, settings),
        least_ratio_((1 - settings.number("window")) / (1 + settings.number("window"))) {}

  double step(Distances d, int label, double weight, Pulls& pulls) override {
    const Neighbour first = d.winner(classes_.prototypes());
    if (!first.found()) return 0;
    const Neighbour second =
        d.nearest(first.prototype + 1, classes_.prototypes(), d.nearest(0, first.prototype));
    if (!second.found()) return 0;
    const bool first_right = classes_.of(first.prototype) == label;
    const bool second_right = classes_.of(second.prototype) == label;
    if (first_right && second_right) both_right(first.prototype, second.prototype, pulls);
    if (first_right != second_right && first.distance > least_ratio_ * second.distance) {
      pulls.emplace_back(first.prototype, first_right ? 0.5 : -0.5);
      pulls.emplace_back(second.prototype, second_right ? 0.5 : -0.5);
    }
    return weight;
  }

 private:
  virtual void both_right(int /*first*/, int /*second*/, Pulls& /*pulls*/) const {}

  double least_ratio_;
};

}  // namespace lvq

#endif
