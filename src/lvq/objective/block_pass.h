#ifndef LVQ_OBJECTIVE_BLOCK_PASS_H
#define LVQ_OBJECTIVE_BLOCK_PASS_H

#include <vector>

#include "../rules/rule.h"
#include "gradient.h"

namespace lvq {

struct Sums {
  explicit Sums(const Model& model)
      : offsets(model.size()), ramps(kSegments + 1, model.curves.size()) {
    for (const Group& group : model.groups) {
      groups.push_back({Matrix(model.inputs(), group.count), Vector(group.count),
                        Matrix(model.metric_rows(), model.inputs())});
    }
  }

  void clear() {
    cost = 0;
    offsets.setZero();
    ramps.setZero();
    for (GroupSums& group : groups) {
      group.pulled.setZero();
      group.totals.setZero();
      group.moment.setZero();
    }
  }

  void add(const Sums& other) {
    cost += other.cost;
    offsets += other.offsets;
    ramps += other.ramps;
    for (std::size_t g = 0; g < groups.size(); ++g) {
      groups[g].pulled += other.groups[g].pulled;
      groups[g].totals += other.groups[g].totals;
      groups[g].moment += other.groups[g].moment;
    }
  }

  double cost = 0;
  Vector offsets;
  Matrix ramps;  // see Curves::accumulate()
  std::vector<GroupSums> groups;
};

// Takes blocks through curves, distances, rule and accumulation. Each thread has its own.
class BlockPass {
 public:
  BlockPass(const Model& model, std::unique_ptr<Rule> rule, Index rows)
      : model_(model),
        rule_(std::move(rule)),
        curved_(model.curves.size() > 0),
        ones_(1, rows),
        distances_(model.size(), rows),
        strengths_(model.size(), rows),
        row_totals_(1, rows),
        scratch_(std::max(model.inputs(), model.outputs()), rows),
        gathered_(model.metrics() > 1 ? model.inputs() : 0, rows),
        bent_(curved_ ? model.inputs() : 0, rows),
        slopes_(curved_ ? std::max(model.inputs(), model.outputs()) : 0, rows),
        by_group_(model.groups.size()) {
    std::fill_n(ones_.line(0), ones_.lanes(), 1.0);
    const Index kept = rule_->is_dense() && needs_embedding(0) ? model.metrics() : 1;
    for (Index g = 0; g < kept; ++g) embedded_.emplace_back(model.outputs(), rows);
  }

  Rule& rule() { return *rule_; }

  void add(const Block& unbent, const Targets& targets, Index first, Sums& sums) {
    const Block& x = model_.curves.bend(unbent, bent_);
    for (Index g = 0; g < model_.metrics(); ++g) model_.distances(g, x, embedded(g), distances_);
    const BlockRows rows{distances_, targets, first};
    if (rule_->is_dense()) return add_dense(unbent, x, rule_->pull_dense(rows), sums);
    pulls_.clear();
    sums.cost += rule_->pull_block(rows, pulls_);
    if (model_.metrics() == 1) return add_sparse(0, unbent, x, pulls_, sums);
    for (const Pull& pull : pulls_) by_group_[model_.group_of[pull.prototype]].push_back(pull);
    for (Index g = 0; g < model_.metrics(); ++g) {
      if (by_group_[g].empty()) continue;
      const Block& pulled = gather(g, unbent);
      add_sparse(g, pulled, model_.curves.bend(pulled, bent_), by_group_[g], sums);
      by_group_[g].clear();
    }
  }

 private:
  bool needs_embedding(Index g) const {
    return curved_ || (model_.learnt_metrics() > 0 && model_.groups[g].metric->needs_embedding());
  }

  // A dense rule pulls every metric by every row, so each group's embedding is kept.
  Block& embedded(Index g) { return embedded_[embedded_.size() > 1 ? g : 0]; }

  // A local metric is pulled by few rows of a block, so those are copied side by side.
  const Block& gather(Index g, const Block& x) {
    int count = 0;
    int previous = -1;
    for (Pull& pull : by_group_[g]) {
      if (pull.lane != previous) {
        for (Index j = 0; j < x.lines(); ++j) gathered_.line(j)[count] = x.line(j)[pull.lane];
        previous = pull.lane;
        ++count;
      }
      pull.lane = count - 1;
    }
    gathered_.reshape(x.lines(), count);
    return gathered_;
  }

  void add_sparse(Index g, const Block& unbent, const Block& x, const Pulls& pulls, Sums& sums) {
    const Group& group = model_.groups[g];
    strengths_.reshape(group.count, x.count());
    strengths_.clear();
    row_totals_.reshape(1, x.count());
    row_totals_.clear();
    for (const Pull& pull : pulls) {
      strengths_.line(pull.prototype - group.first)[pull.lane] = pull.strength;
      row_totals_.line(0)[pull.lane] += pull.strength;
      sums.groups[g].totals[pull.prototype - group.first] += pull.strength;
    }
    if (model_.metrics() > 1 && needs_embedding(g)) group.metric->embed(x, embedded(g));
    accumulate(g, unbent, x, strengths_, sums);
  }

  void add_dense(const Block& unbent, const Block& x, const DensePulls& found, Sums& sums) {
    sums.cost += found.cost;
    if (model_.learns.offsets) {
      kernels().add_products(found.by_offset, ones_, Shape::full, sums.offsets.data());
    }
    const double one = 1;
    for (Index g = 0; g < model_.metrics(); ++g) {
      const Block pulls = found.pulls.slice(model_.groups[g].first, model_.groups[g].count);
      kernels().multiply({&one, 1, 0, 0}, pulls, Shape::full, row_totals_);
      kernels().add_products(pulls, ones_, Shape::full, sums.groups[g].totals.data());
      accumulate(g, unbent, x, pulls, sums);
    }
  }

  // `pulls` has one line for each of the group's prototypes, and row_totals_ their sum.
  void accumulate(Index g, const Block& unbent, const Block& x, const Block& pulls, Sums& sums) {
    kernels().add_products(x, pulls, Shape::full, sums.groups[g].pulled.data());
    if (model_.learnt_metrics() > 0) {
      model_.groups[g].metric->accumulate(x, embedded(g), row_totals_.line(0), scratch_,
                                          sums.groups[g].moment);
    }
    if (curved_) model_.curves.accumulate(unbent, by_row(g, pulls), sums.ramps);
  }

  // Half the cost's derivative by each row: Omega' sum_k c_k Omega (x - w_k).
  const Block& by_row(Index g, const Block& pulls) {
    kernels().multiply(rows_of(model_.groups[g].embedded), pulls, Shape::full, scratch_);
    kernels().weigh_and_add(row_totals_.line(0), embedded(g), -1, scratch_);
    model_.groups[g].metric->embed_back(scratch_, slopes_);
    return slopes_;
  }

  const Model& model_;
  std::unique_ptr<Rule> rule_;
  bool curved_;
  std::vector<Block> embedded_;
  Block ones_, distances_, strengths_, row_totals_, scratch_, gathered_, bent_, slopes_;
  Pulls pulls_;
  std::vector<Pulls> by_group_;  // each in the order of the lanes
};

}  // namespace lvq

#endif
