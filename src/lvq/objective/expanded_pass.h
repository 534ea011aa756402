#ifndef LVQ_OBJECTIVE_EXPANDED_PASS_H
#define LVQ_OBJECTIVE_EXPANDED_PASS_H

#include "../model/expansion.h"
#include "../rules/rule.h"

namespace lvq {

// Sums over rows, laid out like an expansion's coefficients. With c the pulls, and t their sum over
// a metric's prototypes, the lines hold sum c x, sum t (L x) x' and sum t x o x.
struct LineSums {
  LineSums(const Model& model, const Expansion& expansion)
      : totals(model.size()),
        offsets(model.size()),
        ramps(kSegments + 1, model.curves.size()),
        of_cells(expansion.cell_lines().height, model.inputs()),
        dense_linear(expansion.dense_linear()),
        dense_squared(expansion.dense_squared()) {}

  void clear() {
    cost = 0;
    totals.setZero();
    offsets.setZero();
    for (Matrix* sums : {&ramps, &of_cells, &dense_linear, &dense_squared}) sums->setZero();
  }

  void add(const LineSums& other) {
    cost += other.cost;
    totals += other.totals;
    offsets += other.offsets;
    ramps += other.ramps;
    of_cells += other.of_cells;
    dense_linear += other.dense_linear;
    dense_squared += other.dense_squared;
  }

  double cost = 0;
  Vector totals;  // sum of c
  Vector offsets;
  Matrix ramps;  // see Curves::accumulate()
  Matrix of_cells, dense_linear, dense_squared;
};

// Takes mixed blocks through curves, distances, rule and accumulation. Each thread has its own.
class ExpandedPass {
 public:
  // `curves` are the model's, on the dense lines.
  ExpandedPass(const Model& model, const Expansion& expansion, const Curves& curves,
               std::unique_ptr<Rule> rule, Index rows)
      : model_(model),
        expansion_(expansion),
        curves_(curves),
        rule_(std::move(rule)),
        blocks_(expansion.new_blocks()),
        weights_(expansion.lines(), rows),
        row_totals_(model.metrics(), rows),
        bent_(curves.size() > 0 ? blocks_.squares.lines() : 0, rows),
        slopes_(bent_.lines(), rows) {}

  Rule& rule() { return *rule_; }

  void add(const MixedBlock& block, const Targets& targets, Index first, LineSums& sums) {
    const Block& x = curves_.bend(block.dense, bent_);
    expansion_.distances(x, block.cells, blocks_);
    pull({blocks_.distances, targets, first}, sums);
    weigh_lines();
    if (!block.cells.values.empty()) {
      kernels().add_scattered(Expansion::rows_in(block.cells), expansion_.cell_lines(), weights_,
                              sums.of_cells.data());
    }
    weights_.reshape(expansion_.squares_at(0), x.count());
    kernels().add_products(weights_, x, Shape::full, sums.dense_linear.data());
    kernels().add_products(row_totals_, blocks_.squares, Shape::full, sums.dense_squared.data());
    if (curves_.size() > 0) curves_.accumulate(block.dense, by_row(x), sums.ramps);
  }

 private:
  // Leaves the pulls in the first lines of the weights.
  void pull(const BlockRows& rows, LineSums& sums) {
    weights_.reshape(expansion_.lines(), rows.distances.count());
    weights_.slice(0, model_.size()).clear();
    auto strengths = view(weights_).leftCols(model_.size());
    if (rule_->is_dense()) {
      const DensePulls found = rule_->pull_dense(rows);
      sums.cost += found.cost;
      if (model_.learns.offsets) sums.offsets += view(found.by_offset).colwise().sum();
      strengths = view(found.pulls);
    } else {
      pulls_.clear();
      sums.cost += rule_->pull_block(rows, pulls_);
      for (const Pull& one : pulls_) strengths(one.lane, one.prototype) = one.strength;
    }
    sums.totals += strengths.colwise().sum();
  }

  // Fills the other lines: t L x, and t.
  void weigh_lines() {
    auto weights = view(weights_);
    row_totals_.reshape(model_.metrics(), weights_.count());
    row_totals_.clear();
    for (Index g = 0; g < model_.metrics(); ++g) {
      const Group& group = model_.groups[g];
      auto total = view(row_totals_).col(g);
      for (Index k = group.first; k < group.first + group.count; ++k) total += weights.col(k);
      const Index at = expansion_.directions_at(g);
      Block weighed = weights_.slice(at, expansion_.rank());
      kernels().weigh(row_totals_.line(g), blocks_.products.slice(at, expansion_.rank()), weighed);
      weights.col(expansion_.squares_at(g)) = total;
    }
  }

  // Half the cost's derivative by each dense line. A prototype's coefficients hold a factor of 2.
  const Block& by_row(const Block& x) {
    view(weights_).leftCols(model_.size()) *= 0.5;
    kernels().multiply(columns_of(expansion_.dense_linear()), weights_, Shape::full, slopes_);
    kernels().multiply(columns_of(expansion_.dense_squared()), row_totals_, Shape::full,
                       blocks_.squares);
    for (Index j = 0; j < x.lines(); ++j) {
      Block slope = slopes_.slice(j, 1);
      kernels().weigh_and_add(x.line(j), blocks_.squares.slice(j, 1), 1, slope);
    }
    return slopes_;
  }

  const Model& model_;
  const Expansion& expansion_;
  const Curves& curves_;
  std::unique_ptr<Rule> rule_;
  ExpandedBlocks blocks_;
  Block weights_;  // of each row in each line's sum
  Block row_totals_, bent_, slopes_;
  Pulls pulls_;
};

}  // namespace lvq

#endif
