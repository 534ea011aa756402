#ifndef LVQ_RULES_MARGIN_H
#define LVQ_RULES_MARGIN_H

#include "contest.h"
#include "rule.h"

namespace lvq {

// The nearest right prototype against the nearest wrong one.
class MarginRule : public Rule {
 public:
  MarginRule(Classes classes, Contest contest) : Rule(std::move(classes)), contest_(contest) {}

  double pull(Distances d, int label, Pulls& pulls) override {
    const Neighbour right = classes_.nearest_in(d, label);
    const Neighbour wrong = classes_.nearest_outside(d, label);
    if (!right.found() || !wrong.found()) return contest_(1, 0).cost;
    const Outcome outcome = contest_(right.distance, wrong.distance);
    pulls.push_back({right.prototype, outcome.right});
    pulls.push_back({wrong.prototype, outcome.wrong});
    return outcome.cost;
  }

 private:
  Contest contest_;
};

}  // namespace lvq

#endif
