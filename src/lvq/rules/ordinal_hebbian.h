#ifndef LVQ_RULES_ORDINAL_HEBBIAN_H
#define LVQ_RULES_ORDINAL_HEBBIAN_H

#include "ordinal_sets.h"

namespace lvq {

// The whole right set is attracted and the whole wrong set repelled. Repulsion is scaled to half
// the attraction, since otherwise it wins and the prototypes leave the data.
class OrdinalHebbianRule : public Rule {
 public:
  OrdinalHebbianRule(const Classes& classes, const Settings& settings)
      : Rule(classes), sets_(settings) {}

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
