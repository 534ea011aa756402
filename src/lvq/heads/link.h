// From the distance D_c to each class, in units of the mean winning distance, to probabilities.
#ifndef LVQ_HEADS_LINK_H
#define LVQ_HEADS_LINK_H

#include <cmath>

#include "../base/host.h"
#include "../solvers/lbfgs.h"

namespace lvq {

// q_c is proportional to exp(intercept_c) (1 + D_c / a)^-b. For nominal classes, q is the answer.
// Ordered ones have no intercepts, and P(y <= j) = logistic(slope (cut_j - score)), where the score
// is the mean rank under q.
// The parameters are free: log a, log(b / (1 + a)), and then either the intercepts, or log slope,
// the first cut and the logs of the gaps between cuts.
class Link {
 public:
  // `ranks` holds each class's rank, and is empty for nominal classes.
  Link(const Vector& parameters, const Vector& ranks, Index classes)
      : a_(std::exp(parameters[0])),
        b_(std::exp(parameters[1]) * (1 + a_)),
        ranks_(ranks),
        intercepts_(Vector::Zero(classes)),
        logs_(classes),
        q_(classes),
        below_(classes + 1),
        p_(classes),
        by_logit_(classes) {
    if (!ordinal()) {
      intercepts_ = parameters.tail(classes);
      return;
    }
    slope_ = std::exp(parameters[2]);
    cuts_ = parameters.tail(classes - 1);
    for (Index j = 1; j < cuts_.size(); ++j) cuts_[j] = cuts_[j - 1] + std::exp(cuts_[j]);
  }

  static Vector start(const Vector& ranks, Index classes) {
    Vector parameters = Vector::Zero(classes + 2);
    parameters[1] = 1;
    if (ranks.size() > 0) parameters[2] = 1;
    for (Index j = 0; j + 1 < ranks.size(); ++j) {
      parameters[3 + j] =
          j == 0 ? (ranks[0] + ranks[1]) / 2 : std::log((ranks[j + 1] - ranks[j - 1]) / 2);
    }
    return parameters;
  }

  const Vector& probabilities(const VectorIn& distances) {
    for (Index c = 0; c < q_.size(); ++c) logs_[c] = std::log(a_ + distances[c]);
    logs_.array() -= logs_.minCoeff();
    for (Index c = 0; c < q_.size(); ++c) q_[c] = std::exp(intercepts_[c] - b_ * logs_[c]);
    normaliser_ = q_.sum();
    q_ /= normaliser_;
    if (!ordinal()) return q_;
    score_ = q_.dot(ranks_);
    below_[0] = 0;
    for (Index j = 0; j < cuts_.size(); ++j) {
      below_[j + 1] = 1 / (1 + std::exp(slope_ * (score_ - cuts_[j])));
    }
    below_[q_.size()] = 1;
    return p_ = below_.tail(q_.size()) - below_.head(q_.size());
  }

  // Returns one row's cross-entropy against `target`, which sums to the row's weight, and adds its
  // gradient.
  double add_loss(const VectorIn& distances, const Vector& target, Vector& gradient) {
    probabilities(distances);
    const double loss = ordinal() ? ordinal_loss(target, gradient) : nominal_loss(target, gradient);
    const double by_log_b = -b_ * by_logit_.dot(logs_);
    gradient[0] +=
        by_log_b * a_ / (1 + a_) - a_ * b_ * (by_logit_.array() / (a_ + distances.array())).sum();
    gradient[1] += by_log_b;
    return loss;
  }

 private:
  bool ordinal() const { return ranks_.size() > 0; }

  double nominal_loss(const Vector& target, Vector& gradient) {
    by_logit_ = target.sum() * q_ - target;
    gradient.tail(q_.size()) += by_logit_;
    return target.dot(b_ * logs_ - intercepts_) + target.sum() * std::log(normaliser_);
  }

  double ordinal_loss(const Vector& target, Vector& gradient) {
    p_.array() += 1e-12;  // a difference of two logistics can round to zero
    double by_later_cuts = 0;
    for (Index j = cuts_.size() - 1; j >= 0; --j) {
      const double density = slope_ * below_[j + 1] * (1 - below_[j + 1]);
      const double by_cut = density * (target[j + 1] / p_[j + 1] - target[j] / p_[j]);
      by_later_cuts += by_cut;
      gradient[2] += by_cut * (cuts_[j] - score_);
      gradient[3 + j] += by_later_cuts * (j == 0 ? 1 : cuts_[j] - cuts_[j - 1]);
    }
    by_logit_ = -by_later_cuts * q_.array() * (ranks_.array() - score_);
    return -(target.array() * p_.array().log()).sum();
  }

  double a_, b_;
  double slope_ = 0, score_ = 0, normaliser_ = 1;
  Vector ranks_, intercepts_, cuts_, logs_, q_, below_, p_, by_logit_;
};

// The mean cross-entropy of a link. Targets are smoothed by half a row in all, and a faint ridge
// holds the parameters, so that separable classes still give finite ones.
struct LinkLoss {
  Matrix distances;  // one row of data a column
  Eigen::VectorXi labels;
  Vector weights;
  Vector ranks;
  const Host& host;

  Vector start() const { return Link::start(ranks, distances.rows()); }

  double operator()(const Vector& parameters, Vector& gradient) const {
    constexpr double kRidge = 0.01;
    host.poll();
    const double total = weights.sum();
    const double smoothing = 0.5 / (total + 1);
    const Vector offset = parameters - start();
    double loss = kRidge * offset.squaredNorm();
    gradient = 2 * kRidge * offset;
    Link link(parameters, ranks, distances.rows());
    Vector target(distances.rows());
    for (Index i = 0; i < distances.cols(); ++i) {
      target.setConstant(weights[i] * smoothing / static_cast<double>(target.size()));
      target[labels[i]] += weights[i] * (1 - smoothing);
      loss += link.add_loss(distances.col(i), target, gradient);
    }
    gradient /= total;
    return loss / total;
  }
};

inline Vector fit_link(const LinkLoss& loss) {
  // An intercept sees only its own class's rows, so it is searched in longer steps.
  const Index classes = loss.distances.rows();
  Vector steps = Vector::Ones(classes + 2);
  if (loss.ranks.size() == 0) steps.tail(classes) *= std::sqrt(static_cast<double>(classes));
  const auto in_steps = [&](const Vector& position, Vector& gradient) {
    const double cost = loss(position.cwiseProduct(steps), gradient);
    gradient.array() *= steps.array();
    return cost;
  };
  History history;
  return Lbfgs(in_steps, loss.start()).minimise({100, 1e-5}, history).cwiseProduct(steps);
}

}  // namespace lvq

#endif
