// Hebbian rules descend no cost. What they return is the row's training error.
#ifndef LVQ_RULES_HEBBIAN_H
#define LVQ_RULES_HEBBIAN_H

#include "ordinal_sets.h"

namespace lvq {

// The nearest prototype alone is attracted if its class is right, and repelled if not.
class HebbianRule : public Rule {
 public:
  using Rule::Rule;

  double pull(Distances d, int label, Pulls& pulls) override {
    return decide(d.winner(classes_.prototypes()), label, pulls);
  }

  double pull_block(const BlockRows& rows, Pulls& pulls) override {
    nearest_.search(rows.distances, classes_.labels(), rows.labels);
    return each_lane(rows, pulls, [&](int lane) {
      return decide(nearest_.winner(lane), rows.labels[lane], pulls);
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

// The whole right set is attracted and the whole wrong set repelled. Repulsion is scaled to half
// the attraction, since otherwise it wins and the prototypes leave the data.
class OrdinalHebbianRule : public Rule {
 public:
  OrdinalHebbianRule(Classes classes, OrdinalSettings settings)
      : Rule(std::move(classes)), sets_(settings) {}

  double pull(Distances d, int label, Pulls& pulls) override {
    if (sets_.select(classes_, d, label)) {
      const double balance = total(sets_.right) / (2 * total(sets_.wrong));
      for (const auto& right : sets_.right) pulls.emplace_back(right.prototype, right.weight / 2);
      if (std::isfinite(balance)) {
        for (const auto& wrong : sets_.wrong) {
          pulls.emplace_back(wrong.prototype, -balance * wrong.weight / 2);
        }
      }
    }
    const Neighbour winner = d.winner(classes_.prototypes());
    return winner.found() ? std::abs(classes_.of(winner.prototype) - label) : classes_.count();
  }

 private:
  static double total(const std::vector<OrdinalSets::Member>& set) {
    double sum = 0;
    for (const auto& member : set) sum += member.weight;
    return sum;
  }

  OrdinalSets sets_;
};

}  // namespace lvq

#endif
