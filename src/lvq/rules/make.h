#ifndef LVQ_RULES_MAKE_H
#define LVQ_RULES_MAKE_H

#include <stdexcept>
#include <string>

#include "gas.h"
#include "gaussian.h"
#include "hebbian.h"
#include "margin.h"
#include "pairs.h"
#include "thresholds.h"

namespace lvq {

struct RuleSettings {
  std::string name;
  int classes;
  Contest contest;
  OrdinalSettings ordinal;
  double gas_range;        // 0 for no cooperation
  double kernel_variance;  // 0 for no kernel
};

inline Activation activation_named(const std::string& name) {
  if (name == "identity") return Activation::identity;
  if (name == "logistic") return Activation::logistic;
  if (name == "softplus") return Activation::softplus;
  if (name == "swish") return Activation::swish;
  throw std::invalid_argument("unknown activation: " + name);
}

inline std::unique_ptr<Rule> make_plain_rule(const RuleSettings& s, const Classes& classes) {
  if (s.gas_range > 0) return std::make_unique<GasRule>(classes, s.contest, s.gas_range);
  if (s.name == "margin") return std::make_unique<MarginRule>(classes, s.contest);
  if (s.name == "thresholds") return std::make_unique<ThresholdRule>(classes, s.contest);
  if (s.name == "pairs" || s.name == "sums") {
    const auto kind = s.name == "sums" ? PairRule::Contests::summed : PairRule::Contests::each_pair;
    return std::make_unique<PairRule>(classes, s.contest, s.ordinal, kind);
  }
  if (s.name == "hebbian") return std::make_unique<HebbianRule>(classes);
  if (s.name == "ordinal_hebbian") return std::make_unique<OrdinalHebbianRule>(classes, s.ordinal);
  throw std::invalid_argument("unknown rule: " + s.name);
}

inline std::unique_ptr<Rule> make_rule(const RuleSettings& settings,
                                       const std::vector<int>& labels) {
  const Classes classes(labels, settings.classes);
  std::unique_ptr<Rule> rule = make_plain_rule(settings, classes);
  if (settings.kernel_variance == 0) return rule;
  return std::make_unique<GaussianRule>(classes, std::move(rule), settings.kernel_variance);
}

}  // namespace lvq

#endif
