#ifndef LVQ_OBJECTIVE_DATA_COST_H
#define LVQ_OBJECTIVE_DATA_COST_H

#include "../data/sample.h"
#include "../rules/make.h"
#include "../shares.h"
#include "block_pass.h"

namespace lvq {

// The weighted sum of the rows' costs, and its gradient.
class DataCost {
 public:
  DataCost(const Model& model, const Sample& sample, const Targets& targets, const Settings& rule,
           const Host& host)
      : model_(model),
        sample_(sample),
        targets_(targets),
        learn_metric_(model.learnt_metrics() > 0),
        host_(host) {
    const Shares shares(sample.size());
    sums_.assign(shares.size(), Sums(model));
    for (Index member = 0; member < shares.members(host); ++member) {
      passes_.emplace_back(model, make_rule(rule, model.labels, model.offsets),
                           sample.block_rows());
      cursors_.push_back(sample.cursor());
    }
  }

  bool anneals() { return passes_.front().rule().anneals(); }

  void anneal(double progress) {
    for (BlockPass& pass : passes_) pass.rule().anneal(progress);
  }

  // Over the blocks in [begin, end), at the model's current parameters.
  double evaluate(Index begin, Index end, Vector& gradient) {
    const Shares shares(end - begin);
    shares.each_block(host_, [&](Index block, Index share, Index member) {
      if (block == shares.first(share)) sums_[share].clear();
      const Index first = (begin + block) * sample_.block_rows();
      passes_[member].add(sample_.block(begin + block, cursors_[member]), targets_, first,
                          sums_[share]);
    });
    for (Index share = 1; share < shares.size(); ++share) sums_[0].add(sums_[share]);
    for (Index g = 0; g < model_.metrics(); ++g) finish(g, sums_[0].groups[g], gradient);
    if (model_.learns.offsets) model_.offset_part(gradient) = sums_[0].offsets;
    model_.curves.finish(2 * sums_[0].ramps, model_.curve_part(gradient));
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
    auto by_prototype = model_.prototype_part(gradient).middleCols(group.first, count);
    metric.map_back(-2 * images.leftCols(count), by_prototype);
    if (!learn_metric_) return;
    metric.finish(sums.moment, model_.metric_part(gradient, g));
    points << w, sums.pulled;
    metric.subtract_outers(images, points, model_.metric_part(gradient, g));
    model_.metric_part(gradient, g) *= 2;
  }

  const Model& model_;
  const Sample& sample_;
  Targets targets_;
  bool learn_metric_;
  const Host& host_;
  std::vector<Sums> sums_;         // one for each share
  std::vector<BlockPass> passes_;  // one for each thread
  std::vector<Sample::Cursor> cursors_;
};

}  // namespace lvq

#endif
