// Training a model and applying it.
#include "bridge.h"
#include "lvq/metrics/make.h"
#include "lvq/predict.h"
#include "lvq/train.h"

using namespace bridge;
using Rcpp::Named;

namespace {

// See R/start.R. `rows` is as in make_metric().
lvq::Model to_model(const Rcpp::List& model, Index inputs, Index rows = 0) {
  const auto omega = field<Rcpp::List>(model, "omega");
  const auto owner = field<std::vector<int>>(model, "metric");
  auto labels = field<std::vector<int>>(model, "class");
  lvq::Matrix prototypes = to_matrix(model["prototypes"]);
  require(prototypes.rows() == inputs && prototypes.size() > 0 &&
              prototypes.cols() == static_cast<Index>(labels.size()),
          "prototypes");
  for (int& label : labels) --label;
  std::vector<lvq::Group> groups;
  Index first = 0;
  for (int g = 0; g < omega.size(); ++g) {
    const lvq::Matrix parameters = to_matrix(omega[g]);
    const Index count = std::count(owner.begin(), owner.end(), g + 1);
    require(parameters.cols() == inputs && parameters.rows() == Rf_nrows(omega[0]), "metrics");
    groups.push_back({lvq::make_metric(field<std::string>(model, "form"), parameters, rows), first,
                      count, lvq::Matrix()});
    first += count;
  }
  require(first == prototypes.cols(), "groups");
  return {std::move(prototypes), std::move(labels), std::move(groups)};
}

lvq::RuleSettings to_rule(const Rcpp::List& rule) {
  const lvq::Vector widths = to_vector(rule["widths"]);
  require(widths.size() == 3, "widths");
  return {field<std::string>(rule, "name"),
          field<int>(rule, "classes"),
          {lvq::activation_named(field<std::string>(rule, "activation")),
           field<double>(rule, "slope"), field<double>(rule, "negligible")},
          {field<int>(rule, "tolerance"), widths[0], widths[1], widths[2]},
          field<double>(rule, "gas_range"),
          field<double>(rule, "kernel_variance")};
}

// See R/plan.R.
lvq::Training to_training(const Rcpp::List& plan) {
  const auto number = [&](const char* name) { return field<double>(plan, name); };
  const int batch_size = field<int>(plan, "batch_size");
  return {{to_rule(plan["rule"]),
           {number("metric_penalty"), number("prototype_penalty"), number("log_det")},
           field<bool>(plan, "learn_metric"),
           to_vector(plan["prototype_steps"]),
           to_vector(plan["metric_steps"])},
          field<std::string>(plan, "solver"),
          {field<int>(plan, "epochs"), number("tolerance"), number("prototype_rate"),
           number("metric_rate"), field<unsigned>(plan, "seed")},
          to_matrix(plan["basis"]),
          batch_size > 0 ? batch_size : lvq::kBlockRows,
          field<bool>(plan, "keep_best"),
          number("runaway")};
}

// Everything that one training run needs.
struct Job {
  Job(const Rcpp::List& start, const Rcpp::List& x, SEXP labels, SEXP weights,
      const Rcpp::List& plan)
      : training(to_training(plan)),
        table(to_table(x)),
        targets(to_targets(labels, weights, table.rows, training.objective.rule.classes)),
        model(to_model(start, rotated() ? training.basis.cols() : table.columns(),
                       training.solver == "online" || training.solver == "adam" ? 0 : table.rows)),
        caller(host(field<int>(plan, "threads"))) {
    require(!rotated() || training.basis.rows() == table.columns(), "bases");
    require(training.objective.prototype_steps.size() == model.inputs() &&
                training.objective.metric_steps.size() == model.inputs(),
            "steps");
  }

  bool rotated() const { return training.basis.size() > 0; }

  lvq::Training training;
  lvq::Table table;
  lvq::Targets targets;
  lvq::Model model;
  lvq::Host caller;
};

}  // namespace

// `report` is NULL, or a function of the epoch.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_train(const Rcpp::List& start, const Rcpp::List& x, SEXP labels, SEXP weights,
                      const Rcpp::List& plan, SEXP report) {
  Job job(start, x, labels, weights, plan);
  if (!Rf_isNull(report)) {
    job.caller.report_epoch = [report](int epoch) { Rcpp::Function{report}(epoch); };
  }
  const lvq::History history =
      lvq::train(job.model, job.table, job.targets, job.training, job.caller);
  Rcpp::List omega(job.model.metrics());
  for (Index g = 0; g < job.model.metrics(); ++g) {
    omega[g] = from_matrix(job.model.groups[g].metric->parameters());
  }
  return Rcpp::List::create(Named("prototypes") = from_matrix(job.model.prototypes),
                            Named("omega") = omega, Named("history") = history.costs,
                            Named("converged") = history.converged,
                            Named("diverged") = history.diverged,
                            Named("kept") = history.kept < 0 ? history.epochs() : history.kept);
}

// The objective and its gradient at a search position, `times` over. For tests and benchmarks.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_objective(const Rcpp::List& start, const Rcpp::List& x, SEXP labels, SEXP weights,
                          const Rcpp::List& plan, SEXP position, int times = 1) {
  Job job(start, x, labels, weights, plan);
  const lvq::Sample sample(job.table, job.training.basis, job.training.batch_rows, job.caller);
  lvq::Objective objective(job.model, sample, job.targets, job.training.objective, job.caller);
  require(Rf_xlength(position) == objective.size(), "positions");
  lvq::Vector gradient;
  double cost = 0;
  for (int i = 0; i < times; ++i) cost = objective(to_vector(position), gradient);
  return Rcpp::List::create(Named("cost") = cost, Named("gradient") = from_vector(gradient));
}

// Each row's cost and pulls under a rule, from its distances to prototypes of the given classes.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_rule(const Rcpp::NumericMatrix& distances, std::vector<int> classes, SEXP labels,
                     const Rcpp::List& rule) {
  const lvq::RuleSettings settings = to_rule(rule);
  const Index rows = distances.nrow();
  const Rcpp::NumericVector weights(rows, 1.0);
  const lvq::Targets targets = to_targets(labels, weights, rows, settings.classes);
  require(static_cast<Index>(classes.size()) == distances.ncol(), "classes");
  for (int& label : classes) --label;
  const auto judge = lvq::make_rule(settings, classes);
  lvq::Vector costs(rows);
  lvq::Matrix strengths = lvq::Matrix::Zero(rows, distances.ncol());
  for (Index i = 0; i < rows; ++i) {
    lvq::Pulls pulls;
    costs[i] = judge->pull({distances.begin() + i, rows}, targets.labels[i], pulls);
    for (const lvq::Pull& pull : pulls) strengths(i, pull.prototype) += pull.strength;
  }
  return Rcpp::List::create(Named("cost") = from_vector(costs),
                            Named("pulls") = from_matrix(strengths));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_distances(const Rcpp::List& fitted, const Rcpp::List& x, int threads) {
  const lvq::Table table = to_table(x);
  const lvq::Model model = to_model(fitted, table.columns());
  Rcpp::NumericMatrix out = new_matrix(table.rows, model.size());
  auto target = matrix_view(out);
  lvq::each_distance_block(model, table, host(threads), [&](Index first, const lvq::Block& d) {
    target.middleRows(first, d.count()) = lvq::view(d);
  });
  return out;
}

// The nearest prototype, counted from 1; NA where no distance is finite.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_winners(const Rcpp::List& fitted, const Rcpp::List& x, int threads) {
  const lvq::Table table = to_table(x);
  Rcpp::IntegerVector out(Rcpp::no_init(table.rows));
  const lvq::Model model = to_model(fitted, table.columns());
  int* winners = out.begin();
  const int missing = NA_INTEGER;
  lvq::each_distance_block(model, table, host(threads), [&](Index first, const lvq::Block& d) {
    lvq::BlockNearest nearest;
    nearest.search(d);
    for (Index i = 0; i < d.count(); ++i) {
      const lvq::Neighbour winner = nearest.winner(i);
      winners[first + i] = winner.found() ? winner.prototype + 1 : missing;
    }
  });
  return out;
}
