#ifndef LVQ_RULES_RULE_H
#define LVQ_RULES_RULE_H

#include "../base/nearest.h"
#include "../base/settings.h"
#include "../base/targets.h"

namespace lvq {

// The derivative of a row's cost by its distance to a prototype. A positive pull attracts.
struct Pull {
  Pull(int target, double size, int row = 0) : prototype(target), lane(row), strength(size) {}

  int prototype;
  int lane;  // the row's place in its block
  double strength;
};
using Pulls = std::vector<Pull>;

// A block's weighted cost, and its derivatives by every distance and offset, one prototype a line.
struct DensePulls {
  double cost;
  const Block& pulls;
  const Block& by_offset;
};

// The rows of one block, as a rule sees them. They begin at `first` among the targets.
struct BlockRows {
  const Block& distances;
  const Targets& targets;
  Index first;

  const int* labels() const { return targets.labels.data() + first; }
};

// Turns a row's distances and target into a cost and pulls. Each thread has its own rule.
class Rule {
 public:
  explicit Rule(Classes classes) : classes_(std::move(classes)), summed_(classes_.prototypes()) {}
  virtual ~Rule() = default;

  // The prototypes' offsets, which must outlive the rule and may change under it.
  void follow(const Vector& offsets) { offsets_ = &offsets; }

  // Returns the cost, and appends the pulls: at most one for each prototype.
  virtual double pull(Distances d, int label, Pulls& pulls) = 0;

  // The same for a row's target. A soft one counts as the row in each class, by its share.
  double pull_target(Distances d, const Targets& targets, Index row, Pulls& pulls) {
    if (!targets.is_soft()) return pull(d, targets.labels[row], pulls);
    double cost = 0;
    targets.each_class(row, [&](int label, double share) {
      of_class_.clear();
      cost += share * pull(d, label, of_class_);
      for (const Pull& one : of_class_) summed_[one.prototype] += share * one.strength;
    });
    for (int k = 0; k < classes_.prototypes(); ++k) {
      if (summed_[k] != 0) pulls.emplace_back(k, std::exchange(summed_[k], 0));
    }
    return cost;
  }

  // The same for each row of a block, weighted. A rule overrides this only to
  // be faster.
  virtual double pull_block(const BlockRows& rows, Pulls& pulls) {
    return each_lane(rows, pulls, [&](int lane) {
      return pull_target(lane_of(rows.distances, lane), rows.targets, rows.first + lane, pulls);
    });
  }

  // A rule that pulls every prototype gives a block's pulls in this form instead.
  virtual bool is_dense() const { return false; }
  virtual DensePulls pull_dense(const BlockRows& /*rows*/) {
    throw std::logic_error("this rule has no dense pulls");
  }

  // The pulls of one online step on a labelled row of this weight. Returns the factor to apply them
  // with. A rule overrides this if it steps otherwise than it measures.
  virtual double step(Distances d, int label, double weight, Pulls& pulls) {
    pull(d, label, pulls);
    return weight;
  }

  // A rule that changes during training is told how far along it is, from 0 to 1.
  virtual bool anneals() const { return false; }
  virtual void anneal(double /*progress*/) {}

 protected:
  template <class PullLane>
  static double each_lane(const BlockRows& rows, Pulls& pulls, PullLane pull_lane) {
    double cost = 0;
    for (int lane = 0; lane < rows.distances.count(); ++lane) {
      const double weight = rows.targets.weights[rows.first + lane];
      std::size_t p = pulls.size();
      cost += weight * pull_lane(lane);
      for (; p < pulls.size(); ++p) {
        pulls[p].lane = lane;
        pulls[p].strength *= weight;
      }
    }
    return cost;
  }

  const Vector& offsets() const { return *offsets_; }

  Classes classes_;

 private:
  const Vector* offsets_ = nullptr;
  Pulls of_class_;
  std::vector<double> summed_;
};

}  // namespace lvq

#endif
