// The metric that learns each predictor's shape: its slots, its training and its lookups.
#include "bridge_model.h"
#include "lvq/data/order.h"
#include "lvq/solvers/shape_trials.h"

using namespace bridge;
using Rcpp::Named;

namespace {

// See shape_basis() in R/train-shapes-data.R.
lvq::SlotBasis to_basis(const Rcpp::List& basis) {
  const auto floats = [&](const char* name) { return to_vector(basis[name]).cast<float>().eval(); };
  lvq::SlotBasis out{to_slots(basis, field<int>(basis, "width")),
                     field<int>(basis, "between"),
                     floats("shares"),
                     floats("scales"),
                     to_matrix(basis["whitening"]),
                     to_matrix(optional_field(basis, "earlier")),
                     to_vector(basis["signs"])};
  const Index size = out.slots.size();
  require(out.shares.size() == size && out.scales.size() == size &&
              out.whitening.rows() == out.slots.variables() && out.between >= 0 &&
              out.between <= out.slots.variables() && out.signs.size() == out.slots.variables(),
          "slots");
  return out;
}

// See shape_form() in R/train-shapes.R.
lvq::ShapeForm to_form(const Rcpp::List& list, const lvq::SlotBasis& basis) {
  const lvq::Matrix prototypes = to_matrix(list["prototypes"]);
  const lvq::Matrix log_weights = to_matrix(list["log_weights"]);
  auto labels = field<std::vector<int>>(list, "class");
  for (int& label : labels) --label;
  const auto skips = [](int first, int next) { return next != first && next != first + 1; };
  require(!labels.empty() && labels[0] == 0 &&
              std::adjacent_find(labels.begin(), labels.end(), skips) == labels.end(),
          "prototypes");
  lvq::ShapeForm form{prototypes.rows(),
                      labels,
                      labels.back() + 1,
                      log_weights.cols() > 1,
                      field<double>(list, "nu"),
                      field<bool>(list, "ordinal"),
                      prototypes,
                      log_weights,
                      to_vector(list["offsets"])};
  require((form.directions == 16 || form.directions == 32) &&
              prototypes.cols() == form.prototypes() && log_weights.rows() == form.directions &&
              log_weights.cols() == form.metrics() &&
              form.first_offsets.size() == form.prototypes() &&
              (basis.earlier.size() == 0 ||
               basis.earlier.size() == form.directions * basis.slots.size()),
          "shapes");
  return form;
}

// It reads the targets where they are, so the list must outlive it.
lvq::LabelledSlots to_rows(const Rcpp::List& rows, const lvq::SlotBasis& basis, int classes) {
  const auto values = vector_view(rows["positions"]);
  const Index variables = basis.slots.variables();
  const Index count = values.size() / variables;
  const auto last = static_cast<double>(basis.slots.size() - 1);
  require((values.array() >= 0 && values.array() <= last).all(), "positions");
  lvq::LabelledSlots out{{{values.data(), variables, count}, basis.between},
                         to_targets(rows["labels"], rows["weights"], count, classes)};
  require(out.targets.weights.minCoeff() >= 0 && out.targets.weights.sum() > 0, "weights");
  return out;
}

Rcpp::List from_cost(const lvq::ShapeCost& cost) {
  return Rcpp::List::create(Named("values") = from_matrix(cost.table()),
                            Named("base") = from_vector(cost.base()),
                            Named("prototypes") = from_matrix(cost.prototypes()),
                            Named("weights") = from_matrix(cost.weights()),
                            Named("offsets") = from_vector(cost.offsets()));
}

}  // namespace

// For each column, its `knots`, and whether they are `exact`: all of its values.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_knots(const Rcpp::List& x, SEXP weights, int most) {
  const lvq::Table table = to_table(x);
  require(Rf_xlength(weights) == table.rows && most > 1, "weights");
  Rcpp::List knots(table.columns());
  Rcpp::LogicalVector exact(table.columns());
  lvq::Vector values(table.rows);
  for (Index j = 0; j < table.columns(); ++j) {
    Rcpp::checkUserInterrupt();
    table.read(j, 0, table.rows, values.data());
    const lvq::Distribution distribution(values, vector_view(weights));
    const std::vector<double> own = distribution.spread_values(most);
    knots[j] = own;
    exact[j] = static_cast<Index>(own.size()) == distribution.distinct();
  }
  return Rcpp::List::create(Named("knots") = knots, Named("exact") = exact);
}

// One column a row, and one row a variable: its slot, counted from 0, plus its share of the next.
// A level without a slot counts as missing.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_positions(const Rcpp::List& x, const Rcpp::List& list, int threads) {
  const lvq::Table table = to_table(x);
  const lvq::Slots slots = to_slots(list, table);
  Rcpp::NumericMatrix out = new_matrix(slots.variables(), table.rows);
  auto positions = matrix_view(out);
  lvq::each_block_of(table.rows, host(threads), [&](Index first, Index /*member*/) {
    const Index count = std::min(lvq::kBlockRows, table.rows - first);
    for (Index v = 0; v < slots.variables(); ++v) {
      positions.row(v).segment(first, count).setConstant(slots.missing(v));
    }
    slots.each_place(table, first, count, [&](Index i, Index v, lvq::Place place) {
      positions(v, first + i) = place.slot + place.share;
    });
  });
  return out;
}

// The weight that falls into each slot.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_slot_weights(const Rcpp::List& x, const Rcpp::List& list, SEXP weights) {
  const lvq::Table table = to_table(x);
  const lvq::Slots slots = to_slots(list, table);
  const auto weight = vector_view(weights);
  require(weight.size() == table.rows, "weights");
  lvq::Vector sums = lvq::Vector::Zero(slots.size() + 1);
  lvq::each_block_of(table.rows, host(), [&](Index first, Index /*member*/) {
    const Index count = std::min(lvq::kBlockRows, table.rows - first);
    slots.each_place(table, first, count, [&](Index i, Index /*variable*/, lvq::Place place) {
      sums[place.slot] += weight[first + i] * (1 - place.share);
      sums[place.slot + 1] += weight[first + i] * place.share;
    });
  });
  return from_vector(sums.head(slots.size()));
}

// The rows' points under some shapes, one a row.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_look_up(const Rcpp::List& x, const Rcpp::List& list) {
  const lvq::Table table = to_table(x);
  const lvq::Shapes shapes{to_slots(list, table), to_matrix(list["values"])};
  require(shapes.values.cols() == shapes.slots.size(), "shapes");
  Rcpp::NumericMatrix out = new_matrix(table.rows, shapes.values.rows());
  auto points = matrix_view(out);
  lvq::each_block_of(table.rows, host(), [&](Index first, Index /*member*/) {
    const Index count = std::min(lvq::kBlockRows, table.rows - first);
    points.middleRows(first, count) = shapes.points(table, first, count).transpose();
  });
  return out;
}

// For each form, its best number of `steps`, whether the loss had `settled`, and each fold's
// held-out `probabilities` after so many.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_try_shapes(const Rcpp::List& slots, const Rcpp::List& forms,
                           const Rcpp::List& folds, const Rcpp::List& options, SEXP report) {
  const lvq::SlotBasis basis = to_basis(slots);
  std::deque<lvq::ShapeTrial> trials;
  for (const Rcpp::List form : forms) {
    trials.push_back({to_form(form, basis), to_settings(form["settings"]), {}});
    require(trials.back().form.classes == trials.front().form.classes, "classes");
  }
  require(!trials.empty(), "forms");
  std::deque<lvq::ShapeFold> sides;
  for (const Rcpp::List fold : folds) {
    const int classes = trials.front().form.classes;
    sides.push_back(
        {to_rows(fold["train"], basis, classes), to_rows(fold["test"], basis, classes)});
    for (lvq::ShapeTrial& trial : trials) {
      trial.runs.emplace_back(basis, trial.form, trial.settings, sides.back(), sides.size());
    }
  }
  lvq::run_trials(trials, training_host(options, report));
  Rcpp::List out;
  for (const lvq::ShapeTrial& trial : trials) {
    Rcpp::List probabilities;
    for (const lvq::ShapeRun& run : trial.runs)
      probabilities.push_back(from_matrix(run.probabilities()));
    out.push_back(Rcpp::List::create(Named("steps") = trial.best_steps,
                                     Named("probabilities") = probabilities));
  }
  return out;
}

// Trains in rounds. `rows_of(round)` gives each one's rows and their number of `steps`, and then
// NULL. The result has the `losses` of the steps.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_train_shapes(const Rcpp::List& slots, const Rcpp::List& list,
                             const Rcpp::Function& rows_of) {
  const lvq::SlotBasis basis = to_basis(slots);
  const lvq::ShapeForm form = to_form(list, basis);
  lvq::ShapeDescent descent(basis, form, to_settings(list["settings"]));
  std::vector<double> losses;
  for (int round = 1;; ++round) {
    const Rcpp::RObject given = rows_of(round);
    if (given.isNULL()) break;
    const Rcpp::List own(given);
    const lvq::LabelledSlots rows = to_rows(own, basis, form.classes);
    lvq::Batches batches(rows, descent.batch_size(), round);
    for (int left = field<int>(own, "steps"); left > 0; --left) {
      if (left % 16 == 0) Rcpp::checkUserInterrupt();
      losses.push_back(descent.step(batches));
    }
  }
  Rcpp::List out = from_cost(descent.model());
  out["losses"] = losses;
  return out;
}

// The `cost` of some rows and its `gradient`, with the model that the parameters make. For tests.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_shape_objective(const Rcpp::List& slots, const Rcpp::List& list,
                                const Rcpp::List& given, SEXP position) {
  const lvq::SlotBasis basis = to_basis(slots);
  const lvq::ShapeForm form = to_form(list, basis);
  const lvq::LabelledSlots rows = to_rows(given, basis, form.classes);
  lvq::ShapeCost cost(basis, form, rows.rows.size());
  lvq::AlignedFloats parameters(cost.layout().size);
  lvq::AlignedFloats gradient(cost.layout().size);
  require(Rf_xlength(position) >= cost.layout().size, "positions");
  parameters.all() = vector_view(position).head(cost.layout().size).cast<float>();
  cost.set(parameters);
  std::vector<int> numbers(rows.rows.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  Rcpp::List out = from_cost(cost);
  out["cost"] = cost.loss_and_gradient(rows.rows.batch(numbers.data(), rows.rows.size()),
                                       rows.targets, gradient);
  out["gradient"] = from_vector(gradient.all().cast<double>());
  return out;
}
