#ifndef LVQ_OBJECTIVE_EXPANDED_COST_H
#define LVQ_OBJECTIVE_EXPANDED_COST_H

#include "../rules/make.h"
#include "data_cost.h"
#include "expanded_pass.h"
#include "gradient.h"

namespace lvq {

// The cost of a table under a model with a diagonal and directions. It is one batch.
class ExpandedCost : public DataCost {
 public:
  ExpandedCost(const Model& model, const Table& table, const Targets& targets, const Settings& rule,
               const Host& host)
      : model_(model),
        table_(table),
        targets_(targets),
        host_(host),
        blocks_(read_blocks(table_, host)),
        shares_(table_.size(), least_share(blocks_, model.inputs())),
        expansion_(model, table_),
        curves_(model.curves.among(table_.dense_columns())),
        sums_(shares_.size(), LineSums(model, expansion_)) {
    for (Index member = 0; member < shares_.members(host); ++member) {
      passes_.emplace_back(model, expansion_, curves_, make_rule(rule, model.labels, model.offsets),
                           table_.block_rows());
    }
  }

  Index batches() const override { return 1; }
  bool anneals() override { return passes_.front().rule().anneals(); }

  void anneal(double progress) override {
    for (ExpandedPass& pass : passes_) pass.rule().anneal(progress);
  }

  double evaluate(Index /*begin*/, Index /*end*/, Vector& gradient) override {
    expansion_.follow_model();
    curves_.set(model_.curves.parameters());
    shares_.each_block(host_, [&](Index block, Index share, Index member) {
      if (block == shares_.first(share)) sums_[share].clear();
      passes_[member].add(blocks_[block], targets_, block * kBlockRows, sums_[share]);
    });
    LineSums& all = sums_[0];
    for (Index share = 1; share < shares_.size(); ++share) all.add(sums_[share]);
    for (Index line = 0; line < all.dense_linear.cols(); ++line) {
      all.of_cells.col(table_.dense_columns()[line]).head(expansion_.lines())
          << all.dense_linear.col(line),
          all.dense_squared.col(line);
    }
    for (Index g = 0; g < model_.metrics(); ++g) {
      finish_group(model_, g, expansion_.points(), group_sums(g, all), gradient);
    }
    finish_rest(model_, all.offsets, all.ramps, gradient);
    return all.cost;
  }

 private:
  static std::vector<MixedBlock> read_blocks(const MixedTable& table, const Host& host) {
    std::vector<MixedBlock> blocks(table.size());
    Team team(host, table.size());
    team.run([&](Index number, Index member) {
      team.checkpoint(member);
      blocks[number] = table.new_block();
      table.read(number, blocks[number]);
    });
    return blocks;
  }

  // Each share has sums as wide as the table, which its cells must outnumber to be worth them.
  static Index least_share(const std::vector<MixedBlock>& blocks, Index columns) {
    Index cells = 1;
    for (const MixedBlock& block : blocks) {
      cells += block.dense.lines() * block.dense.count() + block.cells.starts.back();
    }
    return std::max<Index>(8, 16 * columns * static_cast<Index>(blocks.size()) / cells);
  }

  GroupSums& group_sums(Index g, const LineSums& all) {
    const Group& group = model_.groups[g];
    group_.pulled = all.of_cells.middleRows(group.first, group.count).transpose();
    group_.totals = all.totals.segment(group.first, group.count);
    group_.moment.resize(model_.metric_rows(), model_.inputs());
    group_.moment
        << all.of_cells.row(expansion_.squares_at(g)).cwiseProduct(model_.omega(g).row(0)),
        all.of_cells.middleRows(expansion_.directions_at(g), expansion_.rank());
    return group_;
  }

  const Model& model_;
  MixedTable table_;
  Targets targets_;
  const Host& host_;
  std::vector<MixedBlock> blocks_;
  Shares shares_;
  Expansion expansion_;
  Curves curves_;
  std::vector<LineSums> sums_;        // one for each share
  std::vector<ExpandedPass> passes_;  // one for each thread
  GroupSums group_;
};

}  // namespace lvq

#endif
