#ifndef LVQ_RULES_RULE_H
#define LVQ_RULES_RULE_H

#include <limits>
#include <utility>
#include <vector>

#include "../kernels/block.h"

namespace lvq {

struct Neighbour {
  int prototype = -1;
  double distance = std::numeric_limits<double>::infinity();

  bool found() const { return prototype >= 0; }

  // Ties go to the earlier prototype.
  bool operator<(const Neighbour& other) const {
    return distance < other.distance || (distance == other.distance && prototype < other.prototype);
  }
};

// One row's squared distance to each prototype.
struct Distances {
  const double* data;
  Index stride;

  double operator[](Index k) const { return data[k * stride]; }

  // The nearest of `best` and the prototypes in [begin, end).
  Neighbour nearest(int begin, int end, Neighbour best = {}) const {
    for (int k = begin; k < end; ++k) {
      const double distance = (*this)[k];
      // A mask, because a branch here is mispredicted a few times a row.
      const int nearer = -static_cast<int>(distance < best.distance);
      best.prototype ^= (best.prototype ^ k) & nearer;
      best.distance = distance < best.distance ? distance : best.distance;
    }
    return best;
  }
};

inline Distances lane_of(const Block& distances, Index lane) {
  return {distances.line(0) + lane, distances.stride()};
}

// The derivative of a row's cost by its distance to a prototype. A positive pull attracts.
struct Pull {
  int prototype;
  double strength;
};
using Pulls = std::vector<Pull>;

// Which prototypes belong to which class. A class is its rank, and may have no prototype.
class Classes {
 public:
  // `labels` holds each prototype's class, in rising order.
  Classes(std::vector<int> labels, int count) : labels_(std::move(labels)) {
    for (int c = 0; c <= count; ++c) {
      const auto first = std::lower_bound(labels_.begin(), labels_.end(), c);
      starts_.push_back(static_cast<int>(first - labels_.begin()));
    }
  }

  int count() const { return static_cast<int>(starts_.size()) - 1; }
  int prototypes() const { return starts_.back(); }
  int of(int prototype) const { return labels_[prototype]; }
  int begin(int c) const { return starts_[c]; }
  int end(int c) const { return starts_[c + 1]; }

  Neighbour nearest_in(Distances d, int c) const { return d.nearest(begin(c), end(c)); }
  Neighbour nearest_outside(Distances d, int c) const {
    return d.nearest(end(c), prototypes(), d.nearest(0, begin(c)));
  }

 private:
  std::vector<int> labels_;
  std::vector<int> starts_;
};

// Turns a row's distances and label into a cost and pulls. Each thread has its own rule.
class Rule {
 public:
  explicit Rule(Classes classes) : classes_(std::move(classes)) {}
  virtual ~Rule() = default;

  // Returns the cost, and appends the pulls: at most one for each prototype.
  virtual double pull(Distances d, int label, Pulls& pulls) = 0;

  // Tells a rule that changes during training how far along it is, from 0 to 1.
  virtual void anneal(double /*progress*/) {}

 protected:
  Classes classes_;
};

}  // namespace lvq

#endif
