// Training a model and applying it.
#include "bridge.h"
#include "lvq/metrics/make.h"
#include "lvq/predict.h"
#include "lvq/train.h"

using namespace bridge;
using Rcpp::Named;

namespace {

// See R/core-model.R. Only training needs the curves. `rows` is as in make_metric().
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
  lvq::Model out(std::move(prototypes), std::move(labels), std::move(groups));
  out.offsets = to_vector(optional_field(model, "offsets"));
  if (out.offsets.size() == 0) out.offsets.setZero(out.size());
  require(out.offsets.size() == out.size(), "offsets");
  return out;
}

lvq::Learns to_learns(const Rcpp::List& options) {
  using Freedom = lvq::MetricFreedom;
  const std::map<std::string, Freedom> freedoms{{"none", Freedom::none},
                                                {"shape", Freedom::shape},
                                                {"size", Freedom::size},
                                                {"all", Freedom::all}};
  return {lvq::named(freedoms, field<std::string>(options, "metric_freedom")),
          field<bool>(options, "learn_offsets")};
}

lvq::Settings to_settings(const Rcpp::List& list) {
  lvq::Settings settings;
  for (const auto& name : Rcpp::as<std::vector<std::string>>(list.names())) {
    SEXP value = list[name];
    if (Rf_isString(value)) {
      settings.words[name] = Rcpp::as<std::string>(value);
    } else if (!Rf_isNull(value)) {
      settings.numbers[name] = Rcpp::as<double>(value);
    }
  }
  return settings;
}

int class_count(const lvq::Settings& rule) { return static_cast<int>(rule.number("classes")); }

lvq::Penalties to_penalties(const Rcpp::List& weights, const Rcpp::List& anchor) {
  const auto weight = [&](const char* name) { return field<double>(weights, name); };
  return {weight("prototypes"),
          weight("metric"),
          weight("offsets"),
          weight("log_det"),
          weight("chain"),
          weight("roughness"),
          to_matrix(anchor["prototypes"]),
          to_matrix(anchor["omega"]),
          to_vector(optional_field(anchor, "offsets")),
          to_matrix(optional_field(anchor, "log_slopes"))};
}

// See R/train-options.R.
lvq::Training to_training(const Rcpp::List& options) {
  const auto number = [&](const char* name) { return field<double>(options, name); };
  const int batch_size = field<int>(options, "batch_size");
  return {{to_settings(options["rule"]),
           to_penalties(options["penalties"], options["anchor"]),
           {to_vector(options["prototype_steps"]), to_vector(options["metric_steps"])},
           field<std::vector<int>>(options, "sparse_groups"),
           to_vector(options["sparse_weights"])},
          field<std::string>(options, "solver"),
          {field<int>(options, "epochs"), number("tolerance"), number("prototype_rate"),
           number("metric_rate"), field<unsigned>(options, "seed"),
           field<bool>(options, "falling_rates")},
          to_matrix(options["basis"]),
          batch_size > 0 ? batch_size : lvq::kBlockRows,
          field<bool>(options, "keep_best"),
          number("runaway")};
}

bool same_shape(const lvq::Matrix& a, const lvq::Matrix& b) {
  return a.rows() == b.rows() && a.cols() == b.cols();
}

// Everything that one training run needs.
struct Run {
  Run(const Rcpp::List& start, const Rcpp::List& x, SEXP labels, SEXP weights,
      const Rcpp::List& options)
      : training(to_training(options)),
        table(to_table(x)),
        targets(to_targets(labels, weights, table.rows, class_count(training.objective.rule))),
        model(to_model(start, rotated() ? training.basis.cols() : table.columns(),
                       training.solver == "online" || training.solver == "adam" ? 0 : table.rows)),
        caller(host(field<int>(options, "threads"))) {
    model.learns = to_learns(options);
    model.curves = to_curves(optional_field(start, "curves"), model.inputs());
    require(!rotated() || training.basis.rows() == table.columns(), "bases");
    const lvq::ObjectiveSettings& s = training.objective;
    require(s.steps.prototypes.size() == model.inputs() && s.steps.metric.size() == model.inputs(),
            "steps");
    require(same_shape(s.penalties.anchor_prototypes, model.prototypes) &&
                same_shape(s.penalties.anchor_omega, model.omega(0)) &&
                (!model.learns.offsets || s.penalties.anchor_offsets.size() == model.size()),
            "anchors");
    require(model.curves.size() == 0 ||
                same_shape(s.penalties.anchor_log_slopes, model.curves.parameters()),
            "anchors");
    const auto inside = [&](int group) { return group >= 0 && group < s.sparse_weights.size(); };
    require(s.sparse_groups.empty() || std::count_if(s.sparse_groups.begin(), s.sparse_groups.end(),
                                                     inside) == model.inputs(),
            "groups");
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
                      const Rcpp::List& options, SEXP report) {
  Run run(start, x, labels, weights, options);
  if (!Rf_isNull(report)) {
    run.caller.report_epoch = [report](int epoch) { Rcpp::Function{report}(epoch); };
  }
  const lvq::History history =
      lvq::train(run.model, run.table, run.targets, run.training, run.caller);
  Rcpp::List omega(run.model.metrics());
  for (Index g = 0; g < run.model.metrics(); ++g) {
    omega[g] = from_matrix(run.model.groups[g].metric->parameters());
  }
  return Rcpp::List::create(
      Named("prototypes") = from_matrix(run.model.prototypes), Named("omega") = omega,
      Named("offsets") = from_vector(run.model.offsets),
      Named("log_slopes") = from_matrix(run.model.curves.parameters()),
      Named("history") = history.costs, Named("converged") = history.converged,
      Named("diverged") = history.diverged,
      Named("kept") = history.kept < 0 ? history.epochs() : history.kept);
}

// The objective and its gradient at a search position, `times` over. For tests and benchmarks.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_objective(const Rcpp::List& start, const Rcpp::List& x, SEXP labels, SEXP weights,
                          const Rcpp::List& options, SEXP position, int times = 1) {
  Run run(start, x, labels, weights, options);
  const lvq::Sample sample(run.table, run.training.basis, run.training.batch_rows, run.caller);
  lvq::Objective objective(run.model, sample, run.targets, run.training.objective, run.caller);
  require(Rf_xlength(position) == objective.size(), "positions");
  lvq::Vector gradient;
  double cost = 0;
  for (int i = 0; i < times; ++i) cost = objective(to_vector(position), gradient);
  return Rcpp::List::create(Named("cost") = cost, Named("gradient") = from_vector(gradient));
}

// The rows, counted from 1, in the order of an online solver's first epoch. For tests.
// [[Rcpp::export(rng = false)]]
std::vector<int> core_row_order(int rows, unsigned seed) {
  std::vector<int> order = lvq::Shuffler(rows, seed).next();
  for (int& row : order) ++row;
  return order;
}

// Each row's cost and pulls under a rule, from its distances to prototypes of the given classes.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_rule(const Rcpp::NumericMatrix& distances, std::vector<int> classes, SEXP labels,
                     const Rcpp::List& rule, SEXP offsets = R_NilValue) {
  const lvq::Settings settings = to_settings(rule);
  const Index rows = distances.nrow();
  const Rcpp::NumericVector weights(rows, 1.0);
  const lvq::Targets targets = to_targets(labels, weights, rows, class_count(settings));
  require(static_cast<Index>(classes.size()) == distances.ncol(), "classes");
  for (int& label : classes) --label;
  const lvq::Vector shifts =
      Rf_isNull(offsets) ? lvq::Vector::Zero(distances.ncol()).eval() : to_vector(offsets);
  require(shifts.size() == distances.ncol(), "offsets");
  const auto judge = lvq::make_rule(settings, classes, shifts);
  lvq::Vector costs(rows);
  lvq::Matrix strengths = lvq::Matrix::Zero(rows, distances.ncol());
  for (Index i = 0; i < rows; ++i) {
    lvq::Pulls pulls;
    costs[i] = judge->pull_target({distances.begin() + i, rows}, targets, i, pulls);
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
  lvq::each_distance_block(model, table, host(threads),
                           [&](Index first, const lvq::Block& d, Index) {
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
  lvq::each_distance_block(model, table, host(threads),
                           [&](Index first, const lvq::Block& d, Index) {
                             lvq::BlockNearest nearest;
                             nearest.search(d);
                             for (Index i = 0; i < d.count(); ++i) {
                               const lvq::Neighbour winner = nearest.winner(i);
                               winners[first + i] = winner.found() ? winner.prototype + 1 : missing;
                             }
                           });
  return out;
}

// Each row's shares under a likelihood model, one column a class or a prototype.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_shares(const Rcpp::List& fitted, const Rcpp::List& x, int classes,
                                bool by_class, int threads) {
  const lvq::Table table = to_table(x);
  const lvq::Model model = to_model(fitted, table.columns());
  const lvq::Settings settings{{{"nu", field<double>(fitted, "nu")}, {"ordinal", 0}}, {}};
  std::deque<lvq::LikelihoodRule> rules;
  for (int member = 0; member < std::min<Index>(threads, table.rows); ++member) {
    rules.emplace_back(lvq::Classes(model.labels, classes), settings).follow(model.offsets);
  }
  Rcpp::NumericMatrix out = new_matrix(table.rows, by_class ? classes : model.size());
  auto target = matrix_view(out);
  lvq::each_distance_block(
      model, table, host(threads), [&](Index first, const lvq::Block& d, Index member) {
        const lvq::MixtureBlocks& found = rules[member].shares(d);
        target.middleRows(first, d.count()) = lvq::view(by_class ? found.classes : found.shares);
      });
  return out;
}
