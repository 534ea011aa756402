#ifndef LVQ_RULES_THRESHOLDS_H
#define LVQ_RULES_THRESHOLDS_H

#include "contest.h"
#include "rule.h"

namespace lvq {

// One contest at every cut between adjacent ranks: the nearest prototype on the row's side against
// the nearest on the other. The cuts that are lost number the rank error.
class ThresholdRule : public Rule {
 public:
  ThresholdRule(const Classes& classes, const Settings& settings)
      : Rule(classes),
        contest_(settings),
        from_(classes_.count() + 1),
        strengths_(classes_.prototypes()) {}

  double pull(Distances d, int label, Pulls& pulls) override {
    for (int c = classes_.count() - 1; c > 0; --c) {
      const Neighbour own = classes_.nearest_in(d, c);
      from_[c] = own.distance <= from_[c + 1].distance ? own : from_[c + 1];
    }
    double cost = 0;
    Neighbour below;
    for (int cut = 0; cut + 1 < classes_.count(); ++cut) {
      below = d.nearest(classes_.begin(cut), classes_.end(cut), below);
      const Neighbour& above = from_[cut + 1];
      if (!below.found() || !above.found()) continue;
      cost += label <= cut ? decide(below, above) : decide(above, below);
    }
    for (int k = 0; k < classes_.prototypes(); ++k) {
      if (strengths_[k] != 0) pulls.emplace_back(k, std::exchange(strengths_[k], 0));
    }
    return cost;
  }

 private:
  double decide(const Neighbour& right, const Neighbour& wrong) {
    const Outcome outcome = contest_(right.distance, wrong.distance);
    strengths_[right.prototype] += outcome.right;
    strengths_[wrong.prototype] += outcome.wrong;
    return outcome.cost;
  }

  Contest contest_;
  std::vector<Neighbour> from_;  // the nearest prototype of this rank or above
  std::vector<double> strengths_;
};

}  // namespace lvq

#endif
