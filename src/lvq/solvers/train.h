#ifndef LVQ_SOLVERS_TRAIN_H
#define LVQ_SOLVERS_TRAIN_H

#include <memory>
#include <string>

#include "../data/blocks.h"
#include "../objective/objective.h"
#include "history.h"

namespace lvq {

struct Training {
  ObjectiveSettings objective;
  std::string solver;
  SolverSettings schedule;
  Matrix basis;  // the coordinates in which the model lives; empty for the table's own
  Index batch_rows;
  bool keep_best;
  double runaway;  // a prototype with a coordinate beyond this has diverged
  bool cautious;   // may no step of L-BFGS shrink the metrics to less than half?
};

// Trains the model in place, with a batch solver.
History train(Model& model, DataCost& data, double total_weight, const Training& training,
              const Host& host);

// The same on a table, with any solver.
History train(Model& model, const Table& table, const Targets& targets, const Training& training,
              const Host& host);

// The cost of some blocks under a rule. It keeps references to all its arguments but the rule.
std::unique_ptr<DataCost> make_block_cost(const Model& model, Blocks& blocks, const Settings& rule,
                                          const Host& host);

// The same for a table, which it also keeps a reference to, in batches of so many rows.
std::unique_ptr<DataCost> make_table_cost(const Model& model, const Table& table,
                                          const Targets& targets, const Settings& rule,
                                          const Matrix& basis, Index batch_rows, const Host& host);

}  // namespace lvq

#endif
