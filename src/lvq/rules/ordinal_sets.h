#ifndef LVQ_RULES_ORDINAL_SETS_H
#define LVQ_RULES_ORDINAL_SETS_H

#include <cmath>
#include <cstdlib>

#include "rule.h"

namespace lvq {

struct OrdinalSettings {
  int tolerance;  // classes within this many ranks are right
  double right_width;
  double wrong_width;
  double distance_width;
};

// The right and wrong prototypes of one row with their weights, after Fouad and Tino. Each set is
// in order of distance.
class OrdinalSets {
 public:
  struct Member : Neighbour {
    double weight;
  };

  explicit OrdinalSets(OrdinalSettings settings) : settings_(settings) {}

  // Returns false if either set is empty.
  bool select(const Classes& classes, Distances d, int label) {
    right.clear();
    wrong.clear();
    for (int c = 0; c < classes.count(); ++c) {
      const int gap = std::abs(c - label);
      if (gap > settings_.tolerance) {
        for (int k = classes.begin(c); k < classes.end(c); ++k) wrong.push_back({{k, d[k]}, 1});
      } else if (const Neighbour nearest = classes.nearest_in(d, c); nearest.found()) {
        right.push_back({nearest, bell(gap, settings_.right_width)});
      }
    }
    const auto unordered = [](const Member& member) { return std::isnan(member.distance); };
    if (right.empty() || wrong.empty() || std::any_of(wrong.begin(), wrong.end(), unordered)) {
      return false;
    }
    std::sort(right.begin(), right.end());
    std::sort(wrong.begin(), wrong.end());
    weigh_wrong(classes, label);
    return true;
  }

  std::size_t pairs() const { return std::min(right.size(), wrong.size()); }

  std::vector<Member> right;
  std::vector<Member> wrong;

 private:
  static double bell(double gap, double width) {
    return gap == 0 ? 1 : std::exp(-gap * gap / (2 * width * width));
  }

  // Keeps the wrong prototypes up to the median distance.
  void weigh_wrong(const Classes& classes, int label) {
    const double median =
        (wrong[(wrong.size() - 1) / 2].distance + wrong[wrong.size() / 2].distance) / 2;
    while (wrong.back().distance > median) wrong.pop_back();
    const auto gap = [&](const Member& m) { return std::abs(classes.of(m.prototype) - label); };
    int widest = 0;
    for (const Member& member : wrong) widest = std::max(widest, gap(member));
    for (Member& member : wrong) {
      const double reach = median > 0 ? std::sqrt(member.distance / median) : 0;
      member.weight =
          bell(widest - gap(member), settings_.wrong_width) * bell(reach, settings_.distance_width);
    }
  }

  OrdinalSettings settings_;
};

}  // namespace lvq

#endif
