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
    if (rows.targets.is_soft()) {
      return each_lane(rows, pulls, [&](int lane) { return decide_soft(rows, lane, pulls); });
    }
    nearest_.search(rows.distances, classes_.labels(), rows.labels());
    if (contest_.activation == Activation::logistic) return decide_together(rows, pulls);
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

  double decide_together(const BlockRows& rows, Pulls& pulls) {
    const Index count = rows.distances.count();
    if (outcomes_.stride() < count) outcomes_ = Block(3, count);
    outcomes_.reshape(3, count);
    kernels().logistic_contest(nearest_.lines(), contest_.slope, contest_.negligible, outcomes_);
    const double* weights = rows.targets.weights.data() + rows.first;
    double cost = 0;
    for (int lane = 0; lane < count; ++lane) {
      const int right = nearest_.inside(lane).prototype;
      const int wrong = nearest_.outside(lane).prototype;
      const bool found = right >= 0 && wrong >= 0;
      cost += weights[lane] * (found ? outcomes_.line(0)[lane] : contest_(1, 0).cost);
      if (!found) continue;
      pulls.emplace_back(right, weights[lane] * outcomes_.line(1)[lane], lane);
      pulls.emplace_back(wrong, weights[lane] * outcomes_.line(2)[lane], lane);
    }
    return cost;
  }

  // The winner is the wrong prototype for every class but its own, so one search serves them all.
  double decide_soft(const BlockRows& rows, int lane, Pulls& pulls) {
    const Distances d = lane_of(rows.distances, lane);
    const Neighbour winner = d.winner(classes_.prototypes());
    const Neighbour rival =
        winner.found() ? classes_.nearest_outside(d, classes_.of(winner.prototype)) : winner;
    if (!rival.found()) return contest_(1, 0).cost;
    const std::size_t first = pulls.size();
    pulls.emplace_back(winner.prototype, 0);
    pulls.emplace_back(rival.prototype, 0);
    double cost = 0;
    rows.targets.each_class(rows.first + lane, [&](int c, double share) {
      const Neighbour right = classes_.nearest_in(d, c);
      const bool wins = right.prototype == winner.prototype;
      const Outcome outcome =
          right.found() ? contest_(right.distance, wins ? rival.distance : winner.distance)
                        : Outcome{contest_(1, 0).cost, 0, 0};
      cost += share * outcome.cost;
      pulls[first + (wins ? 1 : 0)].strength += share * outcome.wrong;
      if (wins || right.prototype == rival.prototype) {
        pulls[first + (wins ? 0 : 1)].strength += share * outcome.right;
      } else if (right.found()) {
        pulls.emplace_back(right.prototype, share * outcome.right);
      }
    });
    return cost;
  }

  Contest contest_;
  BlockNearest nearest_;
  Block outcomes_;
};

}  // namespace lvq

#endif
