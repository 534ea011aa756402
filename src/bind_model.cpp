// Training a model and applying it.
#include <deque>

#include "bridge_model.h"
#include "lvq/heads/predict.h"
#include "lvq/rules/likelihood.h"
#include "lvq/solvers/shuffle.h"

using namespace bridge;
using Rcpp::Named;

namespace {

// Everything that training on a table needs.
struct Problem {
  Problem(const Rcpp::List& start, const Rcpp::List& x, SEXP labels, SEXP weights,
          const Rcpp::List& options)
      : training(to_training(options)),
        table(to_table(x)),
        targets(to_targets(labels, weights, table.rows, class_count(training.objective.rule))),
        model(
            to_learner(start, options,
                       training.solver == "online" || training.solver == "adam" ? 0 : table.rows)) {
    const lvq::Matrix& basis = training.basis;
    require(basis.size() > 0 ? basis.rows() == table.columns() && basis.cols() == model.inputs()
                             : table.columns() == model.inputs(),
            "bases");
    require(basis.size() == 0 || !model.is_expanded(), "bases");
    check_agreement(model, training.objective);
  }

  lvq::Training training;
  lvq::Table table;
  lvq::Targets targets;
  lvq::Model model;
};

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_train(const Rcpp::List& start, const Rcpp::List& x, SEXP labels, SEXP weights,
                      const Rcpp::List& options, SEXP report) {
  Problem problem(start, x, labels, weights, options);
  const lvq::Host caller = training_host(options, report);
  const lvq::History history =
      lvq::train(problem.model, problem.table, problem.targets, problem.training, caller);
  return from_training(problem.model, history);
}

// The objective and its gradient at a search position, `times` over. For tests and benchmarks.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_objective(const Rcpp::List& start, const Rcpp::List& x, SEXP labels, SEXP weights,
                          const Rcpp::List& options, SEXP position, int times = 1) {
  Problem problem(start, x, labels, weights, options);
  const lvq::Host caller = training_host(options, R_NilValue);
  const lvq::Training& training = problem.training;
  const auto data =
      lvq::make_table_cost(problem.model, problem.table, problem.targets, training.objective.rule,
                           training.basis, training.batch_rows, caller);
  lvq::Objective objective(problem.model, *data, problem.targets.weights.sum(),
                           problem.training.objective);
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
  const lvq::Model model = to_fitted(fitted, table);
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
  const lvq::Model model = to_fitted(fitted, table);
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
  const lvq::Model model = to_fitted(fitted, table);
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
