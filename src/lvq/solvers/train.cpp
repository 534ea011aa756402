// Puts a model, an objective and a solver together.
#include "train.h"

#include "../objective/block_cost.h"
#include "../objective/expanded_cost.h"
#include "adam.h"
#include "lbfgs.h"
#include "online.h"
#include "waypoint.h"

namespace lvq {

namespace {

// A run of L-BFGS needs one fixed objective, so a rule that changes does so between restarts.
Vector lbfgs_in_stages(Objective& objective, const Training& training, History& history) {
  const int stages = objective.anneals() ? 5 : 1;
  Vector position = Vector::Zero(objective.size());
  SolverSettings schedule = training.schedule;
  const auto settle = [&](const Vector& from, const Vector& gradient, double length, Vector& to) {
    objective.settle(from, gradient, length, to);
    return !training.cautious || 2 * objective.metric_size(to) >= objective.metric_size(from);
  };
  for (int stage = 0; stage < stages && !history.diverged; ++stage) {
    objective.anneal(stage / std::max(1.0, stages - 1.0));
    schedule.epochs =
        training.schedule.epochs - training.schedule.epochs / stages * (stages - 1 - stage);
    position = Lbfgs(std::ref(objective), position, settle).minimise(schedule, history);
  }
  return position;
}

Vector solve(Objective& objective, const Training& training, History& history) {
  if (training.solver == "lbfgs") return lbfgs_in_stages(objective, training, history);
  if (training.solver == "adam") return adam(objective, training.schedule, history);
  if (training.solver == "waypoint") return waypoint(objective, training.schedule, history);
  throw std::invalid_argument("unknown solver: " + training.solver);
}

History watched_history(const Model& model, const Training& training, const Host& host) {
  return History([&](int epoch) {
    host.report_epoch(epoch);
    return (model.prototypes.array().abs() <= training.runaway).all() &&
           std::all_of(model.groups.begin(), model.groups.end(), [](const Group& group) {
             return std::isfinite(group.metric->parameters().sum());
           });
  });
}

// What a BlockCost reads, which must be made before it.
struct HeldBlocks {
  HeldBlocks(const Table& table, const Targets& targets, const Matrix& basis, Index batch_rows,
             const Host& host)
      : sample(table, basis, batch_rows, host), blocks(sample, targets) {}

  Sample sample;
  TableBlocks blocks;
};

class TableCost : private HeldBlocks, public BlockCost {
 public:
  TableCost(const Model& model, const Table& table, const Targets& targets, const Settings& rule,
            const Matrix& basis, Index batch_rows, const Host& host)
      : HeldBlocks(table, targets, basis, batch_rows, host), BlockCost(model, blocks, rule, host) {}
};

}  // namespace

History train(Model& model, DataCost& data, double total_weight, const Training& training,
              const Host& host) {
  History history = watched_history(model, training, host);
  Objective objective(model, data, total_weight, training.objective);
  objective.move_to(solve(objective, training, history));
  return history;
}

History train(Model& model, const Table& table, const Targets& targets, const Training& training,
              const Host& host) {
  if (training.solver == "online") {
    History history = watched_history(model, training, host);
    const Matrix points = points_of(table, training.basis, host);
    OnlineDescent(model, points, targets, training.objective, training.schedule, host)
        .run(training.keep_best, history);
    return history;
  }
  const auto data = make_table_cost(model, table, targets, training.objective.rule, training.basis,
                                    training.batch_rows, host);
  return train(model, *data, targets.weights.sum(), training, host);
}

std::unique_ptr<DataCost> make_block_cost(const Model& model, Blocks& blocks, const Settings& rule,
                                          const Host& host) {
  return std::make_unique<BlockCost>(model, blocks, rule, host);
}

std::unique_ptr<DataCost> make_table_cost(const Model& model, const Table& table,
                                          const Targets& targets, const Settings& rule,
                                          const Matrix& basis, Index batch_rows, const Host& host) {
  if (model.is_expanded()) return std::make_unique<ExpandedCost>(model, table, targets, rule, host);
  return std::make_unique<TableCost>(model, table, targets, rule, basis, batch_rows, host);
}

}  // namespace lvq
