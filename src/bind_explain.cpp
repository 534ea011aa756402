// Reading a model: contributions, the members of each prototype, and what they are like.
#include "bridge_model.h"
#include "lvq/heads/contributions.h"
#include "lvq/heads/predict.h"

using namespace bridge;
using Rcpp::Named;

namespace {

// See new_contest() in R/fit-contributions.R.
struct Explanation {
  Explanation(const Rcpp::List& fitted, const Rcpp::List& x, const Rcpp::List& contest, SEXP terms)
      : table(to_table(x)),
        model(to_fitted(fitted, table)),
        term(integer_view(terms) - 1),
        contributions(model, scoring(fitted, contest), sides(contest)) {
    require(term.size() == table.columns() && term.minCoeff() >= 0, "terms");
  }

  lvq::Scoring scoring(const Rcpp::List& fitted, const Rcpp::List& contest) const {
    SEXP nu = optional_field(fitted, "nu");
    lvq::Scoring out{field<std::vector<int>>(contest, "starts"), model.offsets,
                     Rf_isNull(nu) ? 0 : Rcpp::as<double>(nu),
                     field<double>(contest, "temperature"), to_vector(contest["intercepts"])};
    require(out.sides() > 1 && out.starts.front() == 0 && out.starts.back() == model.size() &&
                std::adjacent_find(out.starts.begin(), out.starts.end(), std::greater_equal<>()) ==
                    out.starts.end() &&
                out.intercepts.size() == out.sides(),
            "sides");
    return out;
  }

  lvq::Sides sides(const Rcpp::List& contest) const {
    const Index count = Rf_xlength(contest["intercepts"]);
    lvq::Sides out{field<std::vector<int>>(contest, "winners"), field<int>(contest, "rival") - 1,
                   to_matrix(optional_field(contest, "centres"))};
    const auto size = static_cast<Index>(out.winners.size());
    require((size == 1 || size == table.rows) && out.rival < count, "sides");
    for (int& winner : out.winners) require(winner >= 0 && --winner < count, "sides");
    require(out.centres.size() == 0 ||
                (out.centres.rows() == table.columns() && out.centres.cols() == count),
            "centres");
    return out;
  }

  void sum_by_term(const lvq::VectorIn& parts, lvq::Vector& sums) const {
    sums.setZero();
    for (Index j = 0; j < parts.size(); ++j) sums[term[j]] += parts[j];
  }

  lvq::Table table;
  lvq::Model model;
  Eigen::ArrayXi term;
  lvq::Contributions contributions;
};

}  // namespace

// The `parts`, one row a row and one column a term, with each row's lead and sides.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_contributions(const Rcpp::List& fitted, const Rcpp::List& x,
                              const Rcpp::List& contest, SEXP terms, int count) {
  Explanation own(fitted, x, contest, terms);
  require(own.term.maxCoeff() < count, "terms");
  Rcpp::NumericMatrix out = new_matrix(own.table.rows, count);
  Rcpp::NumericMatrix leads = new_matrix(own.table.rows, 4);
  auto target = matrix_view(out);
  auto outcomes = matrix_view(leads);
  lvq::Vector sums(count);
  own.contributions.each_row(own.table, host(), [&](Index i, const lvq::Lead& lead, auto parts) {
    own.sum_by_term(parts, sums);
    target.row(i) = sums;
    outcomes.row(i) << lead.baseline, lead.lead, lead.winner + 1, lead.rival + 1;
  });
  return Rcpp::List::create(Named("parts") = out, Named("leads") = leads);
}

// For each column, the weighted `sums` of its contributions, and its part of the `sizes`: the same
// of its term's absolute ones, which the term's columns share in proportion to their own.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_effects(const Rcpp::List& fitted, const Rcpp::List& x, const Rcpp::List& contest,
                        SEXP terms, SEXP weights) {
  Explanation own(fitted, x, contest, terms);
  const auto weight = vector_view(weights);
  require(weight.size() == own.table.rows, "weights");
  lvq::Vector columns = lvq::Vector::Zero(own.table.columns());
  lvq::Vector signed_sums = columns;
  lvq::Vector net = lvq::Vector::Zero(own.term.maxCoeff() + 1);
  lvq::Vector sums = net;
  own.contributions.each_row(own.table, host(), [&](Index i, const lvq::Lead&, auto parts) {
    if (!parts.allFinite()) return;
    own.sum_by_term(parts, sums);
    net += weight[i] * sums.cwiseAbs();
    columns += weight[i] * parts.cwiseAbs();
    signed_sums += weight[i] * parts;
  });
  own.sum_by_term(columns, sums);
  for (Index j = 0; j < columns.size(); ++j) {
    if (columns[j] > 0) columns[j] *= net[own.term[j]] / sums[own.term[j]];
  }
  return Rcpp::List::create(Named("sums") = from_vector(signed_sums),
                            Named("sizes") = from_vector(columns));
}

// For each row, the nearest prototype of the given class. Both count from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_members(const Rcpp::List& fitted, const Rcpp::List& x, SEXP classes,
                                 int threads) {
  const lvq::Table table = to_table(x);
  Rcpp::IntegerVector out(table.rows, NA_INTEGER);
  const lvq::Model model = to_fitted(fitted, table);
  const auto wanted = integer_view(classes);
  require(wanted.size() == table.rows, "labels");
  int* members = out.begin();
  const auto find_members = [&](Index first, const lvq::Block& d, Index) {
    for (Index i = 0; i < d.count(); ++i) {
      double least = std::numeric_limits<double>::infinity();
      for (int k = 0; k < model.size(); ++k) {
        if (model.labels[k] + 1 != wanted[first + i] || d.line(k)[i] >= least) continue;
        least = d.line(k)[i];
        members[first + i] = k + 1;
      }
    }
  };
  lvq::each_distance_block(model, table, host(threads), find_members);
  return out;
}
