#ifndef LVQ_RULES_MARGIN_H
#define LVQ_RULES_MARGIN_H

#include "contest.h"
#include "rule.h"

namespace lvq {

// The nearest right prototype against the nearest wrong one.
class MarginRule : public Rule {
 public:
  MarginRule(const Classes& classes, const Settings& settings)
      : Rule(classes), contest_(settings) {}

  double pull(Distances d, int label, Pulls& pulls) override {
    return decide(classes_.nearest_in(d, label), classes_.nearest_outside(d, label), pulls);
  }

  // One row at a time, the search would take a quarter of a fit.
  double pull_block(const BlockRows& rows, Pulls& pulls) override {
    if (rows.targets.is_soft()) return Rule::pull_block(rows, pulls);
    nearest_.search(rows.distances, classes_.labels(), rows.labels());
    return each_lane(rows, pulls, [&](int lane) {
      return decide(nearest_.inside(lane), nearest_.outside(lane), pulls);
    });
  }

 private:
  double decide(Neighbour right, Neighbour wrong, Pulls& pulls) const {
    if (!right.found() || !wrong.found()) return contest_(1, 0).cost;
    const Outcome outcome = contest_(right.distance, wrong.distance);
    pulls.emplace_back(right.prototype, outcome.right);
    pulls.emplace_back(wrong.prototype, outcome.wrong);
    return outcome.cost;
  }

  Contest contest_;
  BlockNearest nearest_;
};

}  // namespace lvq

#endif
