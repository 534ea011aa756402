#ifndef LVQ_RULES_RULE_H
#define LVQ_RULES_RULE_H

#include "../settings.h"
#include "nearest.h"

namespace lvq {

// The derivative of a row's cost by its distance to a prototype. A positive pull attracts.
struct Pull {
  Pull(int target, double size) : prototype(target), strength(size) {}

  int prototype;
  int lane = 0;  // the row's place in its block
  double strength;
};
using Pulls = std::vector<Pull>;

// The rows of one block, as a rule sees them.
struct BlockRows {
  const Block& distances;
  const int* labels;
  const double* weights;
};

// Turns a row's distances and label into a cost and pulls. Each thread has its own rule.
class Rule {
 public:
  explicit Rule(Classes classes) : classes_(std::move(classes)) {}
  virtual ~Rule() = default;

  // Returns the cost, and appends the pulls: at most one for each prototype.
  virtual double pull(Distances d, int label, Pulls& pulls) = 0;

  // The same for each row of a block, weighted. A rule overrides this only to be faster.
  virtual double pull_block(const BlockRows& rows, Pulls& pulls) {
    return each_lane(rows, pulls, [&](int lane) {
      return pull(lane_of(rows.distances, lane), rows.labels[lane], pulls);
    });
  }

  // The pulls of one online step on a row of this weight. Returns the factor to apply them with.
  // A rule overrides this if it remembers its steps.
  virtual double step(Distances d, int label, double weight, Pulls& pulls) {
    pull(d, label, pulls);
    return weight;
  }

  // A rule that changes during training is told how far along it is, from 0 to 1.
  virtual bool anneals() const { return false; }
  virtual void anneal(double /*progress*/) {}

 protected:
  template <class PullLane>
  static double each_lane(const BlockRows& rows, Pulls& pulls, PullLane pull_lane) {
    double cost = 0;
    for (int lane = 0; lane < rows.distances.count(); ++lane) {
      std::size_t p = pulls.size();
      cost += rows.weights[lane] * pull_lane(lane);
      for (; p < pulls.size(); ++p) {
        pulls[p].lane = lane;
        pulls[p].strength *= rows.weights[lane];
      }
    }
    return cost;
  }

  Classes classes_;
};

}  // namespace lvq

#endif
