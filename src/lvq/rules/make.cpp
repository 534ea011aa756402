// The list of rules. Each is made from the prototypes' classes and its own settings.
#include "make.h"

#include "gas.h"
#include "gaussian.h"
#include "hebbian.h"
#include "likelihood.h"
#include "lvq2.h"
#include "lvq3.h"
#include "margin.h"
#include "olvq1.h"
#include "ordinal_hebbian.h"
#include "pairs.h"
#include "thresholds.h"

namespace lvq {

using RuleMaker = std::unique_ptr<Rule> (*)(const Classes&, const Settings&);

template <class Kind>
std::unique_ptr<Rule> make(const Classes& classes, const Settings& settings) {
  return std::make_unique<Kind>(classes, settings);
}

std::unique_ptr<Rule> make_rule(const Settings& settings, const std::vector<int>& labels,
                                const Vector& offsets) {
  const std::map<std::string, RuleMaker> makers{
      {"gas", make<GasRule>},
      {"hebbian", make<HebbianRule>},
      {"likelihood", make<LikelihoodRule>},
      {"lvq2", make<WindowRule>},
      {"lvq3", make<SteadiedWindowRule>},
      {"margin", make<MarginRule>},
      {"olvq1", make<OptimisedRule>},
      {"ordinal_hebbian", make<OrdinalHebbianRule>},
      {"pairs", make<PairRule<Contests::each_pair>>},
      {"sums", make<PairRule<Contests::summed>>},
      {"thresholds", make<ThresholdRule>},
  };
  const Classes classes(labels, static_cast<int>(settings.number("classes")));
  std::unique_ptr<Rule> rule = named(makers, settings.word("name"))(classes, settings);
  rule->follow(offsets);
  if (!settings.has("gaussian_variance")) return rule;
  return std::make_unique<GaussianRule>(classes, std::move(rule),
                                        settings.number("gaussian_variance"));
}

}  // namespace lvq
