#ifndef LVQ_RULES_LIKELIHOOD_H
#define LVQ_RULES_LIKELIHOOD_H

#include "rule.h"

namespace lvq {

// Every prototype has a share of a row, and a class's probability is the sum of its prototypes'.
// The cost is their log loss: over the classes, or over the cuts between ordered ones.
class LikelihoodRule : public Rule {
 public:
  LikelihoodRule(const Classes& classes, const Settings& settings)
      : Rule(classes), nu_(settings.number("nu")), ordinal_(settings.number("ordinal") != 0) {}

  // The shares of a block's rows, by prototype and by class.
  const MixtureBlocks& shares(const Block& distances) {
    const Index rows = distances.count();
    if (targets_.stride() < rows) {
      blocks_ = {{distances.lines(), rows},
                 {distances.lines(), rows},
                 {classes_.count(), rows},
                 {classes_.count(), rows}};
      targets_ = Block(classes_.count(), rows);
    }
    for (Block* block : {&blocks_.shares, &blocks_.damping, &blocks_.classes, &targets_}) {
      block->reshape(block->lines(), rows);
    }
    priors_ = offsets().array().exp();
    kernels().shares(distances, mixture(), blocks_);
    return blocks_;
  }

  bool is_dense() const override { return true; }

  DensePulls pull_dense(const BlockRows& rows) override {
    shares(rows.distances);
    targets_.clear();
    for (Index lane = 0; lane < targets_.count(); ++lane) {
      rows.targets.each_class(rows.first + lane, [&](int c, double share) {
        targets_.line(c)[lane] = share * rows.targets.weights[rows.first + lane];
      });
    }
    const double cost = kernels().log_loss(mixture(rows.targets.is_soft()), targets_, blocks_);
    return {cost, blocks_.damping, blocks_.shares};
  }

  // A block of one row.
  double pull(Distances d, int label, Pulls& pulls) override {
    const double weight = 1;
    for (int k = 0; k < classes_.prototypes(); ++k) row_.line(k)[0] = d[k];
    const DensePulls found = pull_dense({row_, Targets({&label, 1}, {&weight, 1}), 0});
    for (int k = 0; k < classes_.prototypes(); ++k) pulls.emplace_back(k, found.pulls.line(k)[0]);
    return found.cost;
  }

 private:
  Mixture mixture(bool soft = false) const {
    return {
        offsets().data(), priors_.data(), classes_.starts(), classes_.count(), nu_, ordinal_, soft};
  }

  double nu_;
  bool ordinal_;
  Vector priors_;
  MixtureBlocks blocks_;
  Block targets_;
  Block row_{classes_.prototypes(), 1};
};

}  // namespace lvq

#endif
