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
      : model_(model), blocks_(blocks), host_(host) {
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
    for (Index g = 0; g < model_.metrics(); ++g) {
      finish_group(model_, g, model_.prototypes, sums_[0].groups[g], gradient);
    }
    finish_rest(model_, sums_[0].offsets, sums_[0].ramps, gradient);
    return sums_[0].cost;
  }

 private:
  const Model& model_;
  Blocks& blocks_;
  const Host& host_;
  std::vector<Sums> sums_;         // one for each share
  std::vector<BlockPass> passes_;  // one for each thread
};

}  // namespace lvq

#endif
