#ifndef LVQ_OBJECTIVE_BLOCK_COST_H
#define LVQ_OBJECTIVE_BLOCK_COST_H

#include "../base/shares.h"
#include "../data/blocks.h"
#include "../rules/make.h"
#include "block_pass.h"
#include "data_cost.h"

namespace lvq {

// The cost of blocks that this process can read.
class BlockCost : public DataCost {
 public:
  BlockCost(const Model& model, Blocks& blocks, const Settings& rule, const Host& host)
      : model_(model), blocks_(blocks), learn_metric_(model.learnt_metrics() > 0), host_(host) {
    const Shares shares(blocks.size());
    sums_.assign(shares.size(), Sums(model));
    for (Index member = 0; member < shares.members(host); ++member) {
      passes_.emplace_back(model, make_rule(rule, model.labels, model.offsets),
                           blocks.block_rows());
      blocks.add_reader();
    }
  }

  Index batches() const override { return blocks_.size(); }
  bool anneals() override { return passes_.front().rule().anneals(); }

  void anneal(double progress) override {
    for (BlockPass& pass : passes_) pass.rule().anneal(progress);
  }

  double evaluate(Index begin, Index end, Vector& gradient) override {
    const Shares shares(end - begin);
    shares.each_block(host_, [&](Index block, Index share, Index member) {
      if (block == shares.first(share)) sums_[share].clear();
      const LabelledBlock rows = blocks_.read(begin + block, member);
      passes_[member].add(rows.x, rows.targets, rows.first, sums_[share]);
    });
    for (Index share = 1; share < shares.size(); ++share) sums_[0].add(sums_[share]);
    for (Index g = 0; g < model_.metrics(); ++g) finish(g, sums_[0].groups[g], gradient);
    if (model_.learns.offsets) model_.offsets_in(gradient) = sums_[0].offsets;
    model_.curves.finish(2 * sums_[0].ramps, model_.curves_in(gradient));
    return sums_[0].cost;
  }

 private:
  // With s = sum c x and r = sum c e for each prototype, sum c e e' = sum c x x' - w s' - r w'.
  void finish(Index g, GroupSums& sums, Vector& gradient) const {
    const Group& group = model_.groups[g];
    const Metric& metric = *group.metric;
    const Index count = group.count;
    const auto w = model_.prototypes.middleCols(group.first, count);
    Matrix points(model_.inputs(), 2 * count);
    Matrix images(model_.outputs(), 2 * count);
    points << sums.pulled - w * sums.totals.asDiagonal(), w;
    metric.map(points, images);
    auto by_prototype = model_.prototypes_in(gradient).middleCols(group.first, count);
    metric.map_back(-2 * images.leftCols(count), by_prototype);
    if (!learn_metric_) return;
    metric.finish(sums.moment, model_.metric_in(gradient, g));
    points << w, sums.pulled;
    metric.subtract_outers(images, points, model_.metric_in(gradient, g));
    model_.metric_in(gradient, g) *= 2;
  }

  const Model& model_;
  Blocks& blocks_;
  bool learn_metric_;
  const Host& host_;
  std::vector<Sums> sums_;         // one for each share
  std::vector<BlockPass> passes_;  // one for each thread
};

}  // namespace lvq

#endif
