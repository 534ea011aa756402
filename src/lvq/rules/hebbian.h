// Hebbian rules descend no cost. What they return is the row's training error.
#ifndef LVQ_RULES_HEBBIAN_H
#define LVQ_RULES_HEBBIAN_H

#include "rule.h"

namespace lvq {

// The nearest prototype alone is attracted if its class is right, and repelled if not.
class HebbianRule : public Rule {
 public:
  HebbianRule(const Classes& classes, const Settings& /*settings*/) : Rule(classes) {}

  double pull(Distances d, int label, Pulls& pulls) override {
    return decide(d.winner(classes_.prototypes()), label, pulls);
  }

  double pull_block(const BlockRows& rows, Pulls& pulls) override {
    nearest_.search(rows.distances, classes_.labels(), rows.labels());
    return each_lane(rows, pulls, [&](int lane) {
      return decide(nearest_.winner(lane), rows.labels()[lane], pulls);
    });
  }

 private:
  double decide(Neighbour winner, int label, Pulls& pulls) const {
    if (!winner.found()) return 1;
    const bool right = classes_.of(winner.prototype) == label;
    pulls.emplace_back(winner.prototype, right ? 0.5 : -0.5);
    return right ? 0 : 1;
  }

  BlockNearest nearest_;
};

}  // namespace lvq

#endif
