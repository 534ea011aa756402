#ifndef LVQ_OBJECTIVE_BLOCK_PASS_H
#define LVQ_OBJECTIVE_BLOCK_PASS_H

#include <vector>

#include "../model.h"
#include "../rules/rule.h"

namespace lvq {

// The sums over rows from which one group's gradient follows. With c the pulls:
struct GroupSums {
  Matrix pulled;  // sum of c x, one column a prototype
  Vector totals;  // sum of c
  Matrix moment;  // see Metric::accumulate()
};

struct Sums {
  explicit Sums(const Model& model) {
    for (const Group& group : model.groups) {
      groups.push_back({Matrix(model.inputs(), group.count), Vector(group.count),
                        Matrix(model.metric_rows(), model.inputs())});
    }
  }

  void clear() {
    cost = 0;
    for (GroupSums& group : groups) {
      group.pulled.setZero();
      group.totals.setZero();
      group.moment.setZero();
    }
  }

  void add(const Sums& other) {
    cost += other.cost;
    for (std::size_t g = 0; g < groups.size(); ++g) {
      groups[g].pulled += other.groups[g].pulled;
      groups[g].totals += other.groups[g].totals;
      groups[g].moment += other.groups[g].moment;
    }
  }

  double cost = 0;
  std::vector<GroupSums> groups;
};

// Takes blocks through distances, rule and accumulation. Each thread has its own.
class BlockPass {
 public:
  BlockPass(const Model& model, std::unique_ptr<Rule> rule, Index rows, bool learn_metric)
      : model_(model),
        rule_(std::move(rule)),
        learn_metric_(learn_metric),
        z_(model.outputs(), rows),
        distances_(model.size(), rows),
        strengths_(model.size(), rows),
        row_totals_(1, rows),
        scratch_(std::max(model.inputs(), model.outputs()), rows),
        gathered_(model.metrics() > 1 ? model.inputs() : 0, rows),
        by_group_(model.groups.size()) {}

  Rule& rule() { return *rule_; }

  void add(const Block& x, const int* labels, const double* weights, Sums& sums) {
    model_.distances(x, z_, distances_);
    pulls_.clear();
    sums.cost += rule_->pull_block({distances_, labels, weights}, pulls_);
    if (model_.metrics() == 1) {
      accumulate(0, x, pulls_, sums.groups[0]);
      return;
    }
    for (const Pull& pull : pulls_) by_group_[model_.group_of[pull.prototype]].push_back(pull);
    for (Index g = 0; g < model_.metrics(); ++g) {
      if (!by_group_[g].empty()) accumulate(g, gather(g, x), by_group_[g], sums.groups[g]);
      by_group_[g].clear();
    }
  }

 private:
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
    const Metric& metric = *model_.groups[g].metric;
    if (learn_metric_ && metric.needs_embedding()) metric.embed(gathered_, z_);
    return gathered_;
  }

  void accumulate(Index g, const Block& x, const Pulls& pulls, GroupSums& sums) {
    const Group& group = model_.groups[g];
    strengths_.reshape(group.count, x.count());
    strengths_.clear();
    row_totals_.reshape(1, x.count());
    row_totals_.clear();
    for (const Pull& pull : pulls) {
      strengths_.line(pull.prototype - group.first)[pull.lane] = pull.strength;
      row_totals_.line(0)[pull.lane] += pull.strength;
      sums.totals[pull.prototype - group.first] += pull.strength;
    }
    kernels().add_products(x, strengths_, Shape::full, sums.pulled.data());
    if (learn_metric_) group.metric->accumulate(x, z_, row_totals_.line(0), scratch_, sums.moment);
  }

  const Model& model_;
  std::unique_ptr<Rule> rule_;
  bool learn_metric_;
  Block z_, distances_, strengths_, row_totals_, scratch_, gathered_;
  Pulls pulls_;
  std::vector<Pulls> by_group_;  // each in the order of the lanes
};

}  // namespace lvq

#endif
