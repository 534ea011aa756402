#ifndef LVQ_RULES_MAKE_H
#define LVQ_RULES_MAKE_H

#include <memory>
#include <vector>

#include "rule.h"

namespace lvq {

// The rule that `settings` name, for prototypes of these classes. It follows the `offsets`.
std::unique_ptr<Rule> make_rule(const Settings& settings, const std::vector<int>& labels,
                                const Vector& offsets);

}  // namespace lvq

#endif
