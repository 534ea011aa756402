// Training on chunks that other processes or files hold. See R/train-stream.R.
#include "bridge_model.h"
#include "lvq/data/packed.h"

using namespace bridge;

namespace {

// R sums over the chunks: `sum(parameters, progress)` returns the cost and then the gradient.
class ChunksCost : public lvq::DataCost {
 public:
  ChunksCost(const lvq::Model& model, const lvq::Settings& rule, const Rcpp::Function& sum)
      : model_(model),
        sum_(sum),
        anneals_(lvq::make_rule(rule, model.labels, model.offsets)->anneals()) {}

  Index batches() const override { return 1; }
  bool anneals() override { return anneals_; }
  void anneal(double progress) override { progress_ = progress; }

  double evaluate(Index /*begin*/, Index /*end*/, lvq::Vector& gradient) override {
    const Rcpp::NumericVector found = sum_(from_vector(model_.parameters()), progress_);
    require(found.size() == gradient.size() + 1, "sums");
    gradient = vector_view(found).tail(gradient.size());
    return found[0];
  }

 private:
  const lvq::Model& model_;
  const Rcpp::Function& sum_;
  bool anneals_;
  double progress_ = 0;
};

Rcpp::NumericVector cost_and_gradient(lvq::DataCost& data, double progress,
                                      const lvq::Model& model) {
  data.anneal(progress);
  lvq::Vector gradient(model.parameter_count());
  lvq::Vector sums(gradient.size() + 1);
  sums[0] = data.evaluate(0, data.batches(), gradient);
  sums.tail(gradient.size()) = gradient;
  return from_vector(sums);
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_train_chunks(const Rcpp::List& start, const Rcpp::Function& sum, double weight,
                             const Rcpp::List& options, SEXP report) {
  const lvq::Training training = to_training(options);
  lvq::Model model = to_learner(start, options, 0);
  check_agreement(model, training.objective);
  ChunksCost data(model, training.objective.rule, sum);
  const lvq::Host caller = training_host(options, report);
  const lvq::History history = lvq::train(model, data, weight, training, caller);
  return from_training(model, history);
}

// A chunk's blocks as `values`, in the coordinates of `directions` unless that is NULL, and their
// `shape`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_pack(const Rcpp::List& x, SEXP directions, SEXP labels, SEXP weights, int classes) {
  const lvq::Table table = to_table(x);
  const lvq::Matrix basis = to_matrix(directions);
  require(basis.size() == 0 || basis.rows() == table.columns(), "directions");
  const lvq::Targets targets = to_targets(labels, weights, table.rows, classes);
  const lvq::Packing packing{table.rows, basis.size() > 0 ? basis.cols() : table.columns(),
                             targets.soft.rows()};
  Rcpp::NumericMatrix values = new_matrix(packing.block_size(), packing.blocks());
  matrix_view(values).setZero();
  lvq::pack(table, basis, targets, packing, host(), values.begin());
  values.attr("dim") = R_NilValue;
  const std::vector<Index> shape{packing.rows, packing.inputs, packing.soft};
  return Rcpp::List::create(Rcpp::Named("values") = values,
                            Rcpp::Named("shape") = std::vector<double>(shape.begin(), shape.end()));
}

// One chunk's cost and then its gradient. `values` are from core_pack(), or the path of their file.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_chunk_cost(const Rcpp::List& start, const Rcpp::List& options,
                                    SEXP parameters, double progress, SEXP values,
                                    const std::vector<int>& shape) {
  const lvq::Packing packing{shape.at(0), shape.at(1), shape.at(2)};
  const lvq::Settings rule = to_settings(options["rule"]);
  lvq::Model model = to_learner(start, options, packing.rows);
  lvq::Vector position = to_vector(parameters);
  const bool filed = Rf_isString(values);
  require(packing.inputs == model.inputs() && position.size() == model.parameter_count() &&
              (packing.soft == 0 || packing.soft == class_count(rule)) &&
              (filed || vector_view(values).size() == packing.blocks() * packing.block_size()),
          "chunks");
  model.set(position);
  lvq::PackedBlocks blocks(packing, filed ? nullptr : REAL(values),
                           filed ? Rcpp::as<std::string>(values) : "", class_count(rule));
  const lvq::Host caller = training_host(options, R_NilValue);
  return cost_and_gradient(*lvq::make_block_cost(model, blocks, rule, caller), progress, model);
}

// The same for a chunk that is kept as a table, since its dense form would be too large.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_table_cost(const Rcpp::List& start, const Rcpp::List& options,
                                    SEXP parameters, double progress, const Rcpp::List& x,
                                    SEXP labels, SEXP weights) {
  const lvq::Table table = to_table(x);
  const lvq::Settings rule = to_settings(options["rule"]);
  const lvq::Targets targets = to_targets(labels, weights, table.rows, class_count(rule));
  lvq::Model model = to_learner(start, options, table.rows);
  lvq::Vector position = to_vector(parameters);
  require(table.columns() == model.inputs() && position.size() == model.parameter_count(),
          "chunks");
  model.set(position);
  const lvq::Host caller = training_host(options, R_NilValue);
  const auto data = lvq::make_table_cost(model, table, targets, rule, {}, lvq::kBlockRows, caller);
  return cost_and_gradient(*data, progress, model);
}
