#ifndef LVQ_OBJECTIVE_DATA_COST_H
#define LVQ_OBJECTIVE_DATA_COST_H

#include "../data/sample.h"
#include "../rules/make.h"
#include "block_pass.h"

namespace lvq {

// The weighted sum of the rows' costs, and its gradient. Blocks are summed in fixed shares and in
// a fixed order, so the number of threads cannot change a bit of the result.
class DataCost {
 public:
  DataCost(const Model& model, const Sample& sample, const Targets& targets,
           const RuleSettings& rule, bool learn_metric, const Host& host)
      : model_(model),
        sample_(sample),
        targets_(targets),
        learn_metric_(learn_metric),
        host_(host) {
    shares_.assign(share_count(sample.size()), Sums(model));
    for (Index member = 0; member < Team(host, share_count(sample.size())).size(); ++member) {
      passes_.emplace_back(model, make_rule(rule, model.labels), sample.block_rows, learn_metric);
    }
  }

  void anneal(double progress) {
    for (BlockPass& pass : passes_) pass.rule().anneal(progress);
  }

  // Over the blocks in [begin, end), at the model's current parameters.
  double evaluate(Index begin, Index end, Vector& gradient) {
    const Index shares = share_count(end - begin);
    const auto edge = [&](Index share) { return begin + (end - begin) * share / shares; };
    Team team(host_, shares);
    team.run([&](Index share, Index member) {
      shares_[share].clear();
      for (Index b = edge(share); b < edge(share + 1); ++b) {
        team.checkpoint(member);
        const Index first = b * sample_.block_rows;
        passes_[member].add(sample_.blocks[b], targets_.labels.data() + first,
                            targets_.weights.data() + first, shares_[share]);
      }
    });
    for (Index share = 1; share < shares; ++share) shares_[0].add(shares_[share]);
    for (Index g = 0; g < model_.metrics(); ++g) finish(g, shares_[0].groups[g], gradient);
    return shares_[0].cost;
  }

 private:
  // A power of two, which divides evenly among threads, with at least eight blocks in each.
  static Index share_count(Index blocks) {
    Index count = 1;
    while (count < 32 && 16 * count <= blocks) count *= 2;
    return count;
  }

  // With s = sum c x and r = sum c e for each prototype, sum c e e' = sum c x x' - w s' - r w'.
  void finish(Index g, GroupSums& sums, Vector& gradient) const {
    const Group& group = model_.groups[g];
    const Metric& metric = *group.metric;
    Vector residual(model_.inputs());
    Vector image(model_.outputs());
    if (learn_metric_) metric.finish(sums.moment, model_.metric_part(gradient, g));
    for (Index k = 0; k < group.count; ++k) {
      const auto w = model_.prototypes.col(group.first + k);
      residual = sums.pulled.col(k) - sums.totals[k] * w;
      metric.apply(residual, image);
      metric.apply_transposed(image, residual);
      model_.prototype_part(gradient).col(group.first + k) = -2 * residual;
      if (!learn_metric_) continue;
      metric.add_outer(-1, image, w, model_.metric_part(gradient, g));
      metric.apply(w, image);
      metric.add_outer(-1, image, sums.pulled.col(k), model_.metric_part(gradient, g));
    }
    if (learn_metric_) model_.metric_part(gradient, g) *= 2;
  }

  const Model& model_;
  const Sample& sample_;
  Targets targets_;
  bool learn_metric_;
  const Host& host_;
  std::vector<Sums> shares_;
  std::vector<BlockPass> passes_;
};

}  // namespace lvq

#endif
