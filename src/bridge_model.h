// Converts a model and its training options, and checks that they agree.
#ifndef LVQ_BRIDGE_MODEL_H
#define LVQ_BRIDGE_MODEL_H

#include "bridge.h"
#include "lvq/metrics/make.h"
#include "lvq/rules/make.h"
#include "lvq/solvers/train.h"

namespace bridge {

// See R/core-model.R. Only training needs the curves. `rows` is as in make_metric().
inline lvq::Model to_model(const Rcpp::List& model, Index inputs, Index rows = 0) {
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
    require(parameters.rows() > 0, "metrics");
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

// See R/encode-slots.R.
inline lvq::Slots to_slots(const Rcpp::List& slots, Index table_columns) {
  auto starts = field<std::vector<int>>(slots, "starts");
  auto columns = field<std::vector<int>>(slots, "columns");
  const lvq::Vector knots = to_vector(slots["knots"]);
  const auto is_short = [](int first, int next) { return next - first < 2; };
  require(starts.size() > 1 && starts.front() == 0 && starts.back() == knots.size() &&
              columns.size() == static_cast<std::size_t>(knots.size()) &&
              std::adjacent_find(starts.begin(), starts.end(), is_short) == starts.end(),
          "slots");
  for (int& column : columns) require(--column >= 0 && column < table_columns, "slots");
  return {std::move(starts), std::move(columns), knots, table_columns};
}

inline lvq::Slots to_slots(const Rcpp::List& list, const lvq::Table& table) {
  lvq::Slots slots = to_slots(list, table.columns());
  for (Index v = 0; v < slots.variables(); ++v) {
    require(slots.is_number(v) || table.sources[slots.column(slots.first(v))] == nullptr, "levels");
  }
  return slots;
}

// A trained model, for the rows of a table.
inline lvq::Model to_fitted(const Rcpp::List& fitted, const lvq::Table& table) {
  SEXP list = optional_field(fitted, "shapes");
  if (Rf_isNull(list)) return to_model(fitted, table.columns());
  lvq::Shapes shapes{to_slots(list, table), to_matrix(Rcpp::List(list)["values"])};
  require(shapes.values.cols() == shapes.slots.size(), "shapes");
  lvq::Model model = to_model(fitted, shapes.values.rows());
  model.shapes = std::move(shapes);
  return model;
}

inline lvq::Learns to_learns(const Rcpp::List& options) {
  using Freedom = lvq::MetricFreedom;
  const std::map<std::string, Freedom> freedoms{{"none", Freedom::none},
                                                {"shape", Freedom::shape},
                                                {"size", Freedom::size},
                                                {"all", Freedom::all}};
  return {lvq::named(freedoms, field<std::string>(options, "metric_freedom")),
          field<bool>(options, "learn_offsets")};
}

inline lvq::Settings to_settings(const Rcpp::List& list) {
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

inline int class_count(const lvq::Settings& rule) {
  return static_cast<int>(rule.number("classes"));
}

inline lvq::Penalties to_penalties(const Rcpp::List& weights, const Rcpp::List& anchor) {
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
inline lvq::Training to_training(const Rcpp::List& options) {
  const auto number = [&](const char* name) { return field<double>(options, name); };
  const int batch_size = field<int>(options, "batch_size");
  return {{to_settings(options["rule"]),
           to_penalties(options["penalties"], options["anchor"]),
           {to_vector(options["prototype_steps"]), to_vector(options["metric_steps"]),
            number("curve_step")},
           field<std::vector<int>>(options, "sparse_groups"),
           to_vector(options["sparse_weights"])},
          field<std::string>(options, "solver"),
          {field<int>(options, "epochs"), number("tolerance"), number("prototype_rate"),
           number("metric_rate"), field<unsigned>(options, "seed"),
           field<bool>(options, "falling_rates")},
          to_matrix(options["basis"]),
          batch_size > 0 ? batch_size : lvq::kBlockRows,
          field<bool>(options, "keep_best"),
          number("runaway"),
          field<bool>(options, "cautious")};
}

inline bool same_shape(const lvq::Matrix& a, const lvq::Matrix& b) {
  return a.rows() == b.rows() && a.cols() == b.cols();
}

// A model with what it learns. `rows` is as in make_metric().
inline lvq::Model to_learner(const Rcpp::List& start, const Rcpp::List& options, Index rows) {
  lvq::Model model = to_model(start, Rf_nrows(start["prototypes"]), rows);
  model.learns = to_learns(options);
  model.curves = to_curves(optional_field(start, "curves"), model.inputs());
  return model;
}

inline void check_agreement(const lvq::Model& model, const lvq::ObjectiveSettings& s) {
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

// `report` is NULL, or a function of the epoch.
inline lvq::Host training_host(const Rcpp::List& options, SEXP report) {
  lvq::Host caller = host(field<int>(options, "threads"));
  if (!Rf_isNull(report)) {
    caller.report_epoch = [report](int epoch) { Rcpp::Function{report}(epoch); };
  }
  return caller;
}

inline Rcpp::List from_training(const lvq::Model& model, const lvq::History& history) {
  using Rcpp::Named;
  Rcpp::List omega(model.metrics());
  for (Index g = 0; g < model.metrics(); ++g) {
    omega[g] = from_matrix(model.groups[g].metric->parameters());
  }
  return Rcpp::List::create(Named("prototypes") = from_matrix(model.prototypes),
                            Named("omega") = omega, Named("offsets") = from_vector(model.offsets),
                            Named("log_slopes") = from_matrix(model.curves.parameters()),
                            Named("history") = history.costs,
                            Named("converged") = history.converged,
                            Named("diverged") = history.diverged,
                            Named("kept") = history.kept < 0 ? history.epochs() : history.kept);
}

}  // namespace bridge

#endif
