#ifndef LVQ_RULES_PAIRS_H
#define LVQ_RULES_PAIRS_H

#include "contest.h"
#include "ordinal_sets.h"

namespace lvq {

enum class Contests { each_pair, summed };

// Weighted contests between the ordinal sets: one for each pair (Fouad and Tino), or one between
// the sums over all pairs (Tang and Tino). The sets and weights count as constants.
template <Contests kContests>
class PairRule : public Rule {
 public:
  PairRule(const Classes& classes, const Settings& settings)
      : Rule(classes), contest_(settings), sets_(settings) {}

  double pull(Distances d, int label, Pulls& pulls) override {
    if (!sets_.select(classes_, d, label)) return 0;
    if (kContests == Contests::summed) return decide(0, sets_.pairs(), pulls);
    double cost = 0;
    for (std::size_t pair = 0; pair < sets_.pairs(); ++pair) cost += decide(pair, pair + 1, pulls);
    return cost;
  }

 private:
  double decide(std::size_t begin, std::size_t end, Pulls& pulls) const {
    double right = 0;
    double wrong = 0;
    for (std::size_t i = begin; i < end; ++i) {
      right += sets_.right[i].weight * sets_.right[i].distance;
      wrong += sets_.wrong[i].weight * sets_.wrong[i].distance;
    }
    const Outcome outcome = contest_(right, wrong);
    for (std::size_t i = begin; i < end; ++i) {
      pulls.emplace_back(sets_.right[i].prototype, sets_.right[i].weight * outcome.right);
      pulls.emplace_back(sets_.wrong[i].prototype, sets_.wrong[i].weight * outcome.wrong);
    }
    return outcome.cost;
  }

  Contest contest_;
  OrdinalSets sets_;
};

}  // namespace lvq

#endif
