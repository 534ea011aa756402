#ifndef LVQ_SOLVERS_ONLINE_H
#define LVQ_SOLVERS_ONLINE_H

#include "../objective/objective.h"
#include "history.h"
#include "online_model.h"
#include "shuffle.h"

namespace lvq {

// Stochastic steepest descent: one row at a time in random order, at rates that fall linearly to
// zero. It uses one thread.
class OnlineDescent {
 public:
  // `points` holds one row of data a column.
  OnlineDescent(Model& model, const Matrix& points, const Targets& targets,
                const ObjectiveSettings& objective, const SolverSettings& settings,
                const Host& host)
      : model_(model),
        online_(model),
        points_(points),
        targets_(targets),
        rule_(make_rule(objective.rule, model.labels, model.offsets)),
        penalties_(objective.penalties),
        settings_(settings),
        host_(host),
        watched_(watched_rows(points.cols(), settings.seed)) {
    // A step changes a metric's shape, so one whose size alone is free stays as it is.
    if (model.learnt_metrics() == 0 || model.learns.metric == MetricFreedom::size)
      settings_.metric_rate = 0;
  }

  // With `keep_best`, the model ends at the epoch of lowest cost, the latest among equals.
  void run(bool keep_best, History& history) {
    Shuffler shuffler(points_.cols(), settings_.seed);
    Vector best;
    while (history.record(cost())) {
      if (keep_best && (history.kept < 0 || history.costs.back() <= history.costs[history.kept])) {
        history.kept = history.epochs();
        best = model_.parameters();
      }
      if (history.epochs() == settings_.epochs) break;
      sweep(history.epochs(), shuffler.next());
    }
    if (history.kept >= 0) model_.set(best);
    history.converged = history.settled(1, settings_.tolerance);
  }

 private:
  static constexpr Index kLookAhead = 6;
  static constexpr Index kWatchedRows = 4000;

  // Measuring the cost on every row would add a third or more to an epoch.
  static std::vector<int> watched_rows(Index rows, unsigned seed) {
    std::vector<int> chosen = Shuffler(rows, ~seed).next();
    chosen.resize(std::min(rows, kWatchedRows));
    std::sort(chosen.begin(), chosen.end());
    return chosen;
  }

  double schedule(double epoch) const {
    return settings_.falling_rates ? 1 - epoch / settings_.epochs : 1;
  }

  double cost() {
    model_.embed_prototypes();
    Vector unused = Vector::Zero(model_.parameter_count());
    return add_penalties(model_, penalties_, unused) / targets_.weights.sum() + watched_cost();
  }

  // Between epochs the model stands still, so its cost is taken in blocks.
  double watched_cost() {
    const auto rows = static_cast<Index>(watched_.size());
    const Index size = std::min(rows, kBlockRows);
    Block x(model_.inputs(), size);
    Block z(model_.outputs(), size);
    Block distances(model_.size(), size);
    std::vector<int> labels(size);
    std::vector<double> weights(size);
    Matrix soft(targets_.soft.rows(), size);
    const Targets targets({labels.data(), size}, {weights.data(), size},
                          {soft.data(), soft.rows(), size});
    double sum = 0;
    double total = 0;
    for (Index first = 0; first < rows; first += size) {
      host_.poll();
      x.reshape(model_.inputs(), std::min(size, rows - first));
      for (Index i = 0; i < x.count(); ++i) {
        const int row = watched_[first + i];
        view(x).row(i) = points_.col(row).transpose();
        labels[i] = targets_.labels[row];
        if (targets_.is_soft()) soft.col(i) = targets_.soft.col(row);
        total += weights[i] = targets_.weights[row];
      }
      model_.distances(x, z, distances);
      pulls_.clear();
      sum += rule_->pull_block({distances, targets, 0}, pulls_);
    }
    return sum / total;
  }

  void sweep(int epoch, const std::vector<int>& order) {
    rule_->anneal(1 - schedule(epoch));
    const double mean_weight = targets_.weights.mean();
    const double tick = 1 / static_cast<double>(order.size());
    for (Index i = 0; i < points_.cols(); ++i) {
      if (i % kLaneStep == 0) host_.poll();
      prefetch(order[std::min(i + kLookAhead, points_.cols() - 1)]);
      const int row = order[i];
      const double decay = schedule(epoch + tick * static_cast<double>(i));
      step(row, targets_.weights[row] / mean_weight, decay);
    }
    if (penalties_.metric > 0) shrink(schedule(epoch + 0.5) / mean_weight);
    online_.refresh();
  }

  // Rows come in random order, so each is fetched a few steps early. Unless this is inlined, GCC
  // drops it as a function without effects.
  __attribute__((always_inline)) void prefetch(Index row) const {
    const double* point = points_.col(row).data();
    for (Index j = 0; j < points_.rows(); j += 8) __builtin_prefetch(point + j);
    __builtin_prefetch(point + points_.rows() - 1);
    __builtin_prefetch(targets_.labels.data() + row);
    __builtin_prefetch(targets_.weights.data() + row);
  }

  void step(int row, double weight, double decay) {
    pulls_.clear();
    const auto x = points_.col(row);
    if (targets_.is_soft()) {
      rule_->pull_target(online_.distances(x), targets_, row, pulls_);
    } else {
      weight = rule_->step(online_.distances(x), targets_.labels[row], weight, pulls_);
    }
    const double size = decay * weight;
    online_.update(x, pulls_, size * settings_.prototype_rate, size * settings_.metric_rate);
  }

  // The penalty's steps of a whole epoch, taken at once. The step is implicit, so it cannot
  // overshoot the anchor; a second difference has an eigenvalue of at most 16.
  void shrink(double size) {
    const auto implicit = [](double rate, double strength) {
      return rate / (1 + 2 * rate * strength);
    };
    Vector gradient = Vector::Zero(model_.parameter_count());
    add_penalties(model_, penalties_, gradient);
    Vector parameters = model_.parameters();
    model_.prototypes_in(parameters) -=
        implicit(size * settings_.prototype_rate, penalties_.prototypes + 16 * penalties_.chain) *
        model_.prototypes_in(gradient);
    for (Index g = 0; g < model_.metrics() && settings_.metric_rate > 0; ++g) {
      auto omega = model_.metric_in(parameters, g);
      omega -=
          implicit(size * settings_.metric_rate, penalties_.metric) * model_.metric_in(gradient, g);
      if (model_.learns.metric == MetricFreedom::shape) omega.normalize();
    }
    model_.set(parameters);
  }

  Model& model_;
  OnlineModel online_;
  const Matrix& points_;
  Targets targets_;
  std::unique_ptr<Rule> rule_;
  const Penalties& penalties_;
  SolverSettings settings_;
  const Host& host_;
  std::vector<int> watched_;
  Pulls pulls_;
};

}  // namespace lvq

#endif
