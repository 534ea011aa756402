#ifndef LVQ_RULES_LVQ3_H
#define LVQ_RULES_LVQ3_H

#include "lvq2.h"

namespace lvq {

// LVQ2.1, with a weak attraction when both prototypes are right, which keeps them among their rows.
class SteadiedWindowRule : public WindowRule {
 public:
  SteadiedWindowRule(const Classes& classes, const Settings& settings)
      : WindowRule(classes, settings), epsilon_(settings.number("epsilon")) {}

 private:
  void both_right(int first, int second, Pulls& pulls) const override {
    pulls.emplace_back(first, epsilon_ / 2);
    pulls.emplace_back(second, epsilon_ / 2);
  }

  double epsilon_;
};

}  // namespace lvq

#endif
