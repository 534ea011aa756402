#ifndef LVQ_RULES_ORDINAL_SETS_H
#define LVQ_RULES_ORDINAL_SETS_H

#include <cmath>
#include <cstdlib>

#include "rule.h"

namespace lvq {

// The right and wrong prototypes of one row with their weights, after Fouad and Tino. Each set is
// in order of distance.
class OrdinalSets {
 public:
  struct Member : Neighbour {
    double weight;
  };

  explicit OrdinalSets(const Settings& settings)
      : tolerance_(settings.number("tolerance")),
        right_width_(settings.number("right_width")),
        wrong_width_(settings.number("wrong_width")),
        distance_width_(settings.number("distance_width")) {}

  // Returns false if either set is empty.
  bool select(const Classes& classes, Distances d, int label) {
    right.clear();
    wrong.clear();
    for (int c = 0; c < classes.count(); ++c) {
      const int apart = std::abs(c - label);
      if (apart > tolerance_) {
        for (int k = classes.begin(c); k < classes.end(c); ++k) wrong.push_back({{k, d[k]}, 1});
      } else if (const Neighbour nearest = classes.nearest_in(d, c); nearest.found()) {
        right.push_back({nearest, bell(apart, right_width_)});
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
  static double bell(double apart, double width) {
    return apart == 0 ? 1 : std::exp(-apart * apart / (2 * width * width));
  }

  // Keeps the wrong prototypes up to the median distance.
  void weigh_wrong(const Classes& classes, int label) {
    const double median =
        (wrong[(wrong.size() - 1) / 2].distance + wrong[wrong.size() / 2].distance) / 2;
    while (wrong.back().distance > median) wrong.pop_back();
    const auto apart = [&](const Member& m) { return std::abs(classes.of(m.prototype) - label); };
    int widest = 0;
    for (const Member& member : wrong) widest = std::max(widest, apart(member));
    for (Member& member : wrong) {
      const double reach = median > 0 ? std::sqrt(member.distance / median) : 0;
      member.weight = bell(widest - apart(member), wrong_width_) * bell(reach, distance_width_);
    }
  }

  double tolerance_;  // classes within this many ranks are right
  double right_width_, wrong_width_, distance_width_;
};

}  // namespace lvq

#endif
