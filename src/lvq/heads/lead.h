// One side's lead over another, and each distance's weight in it. A side is a run of prototypes:
// a class, or one prototype alone.
#ifndef LVQ_HEADS_LEAD_H
#define LVQ_HEADS_LEAD_H

#include <cmath>
#include <vector>

#include "../base/algebra.h"

namespace lvq {

// Along the line from the mean row to a row, each distance is a quadratic in the share s of the
// way: squares s^2 - 2 products s + centre.
struct DistancePath {
  Vector squares, products, centre;

  double at(Index k, double s) const {
    return std::max((squares[k] * s - 2 * products[k]) * s + centre[k], 0.0);
  }
};

// A side's score is minus its least distance if `nu` is 0. Otherwise it is the log of its
// prototypes' summed shares, times the temperature and plus the side's intercept.
struct Scoring {
  std::vector<int> starts;  // side i has the prototypes in [starts[i], starts[i + 1])
  Vector offsets;
  double nu;
  double temperature;
  Vector intercepts;

  int sides() const { return static_cast<int>(starts.size()) - 1; }
};

// The lead less its baseline is the sum of `squares` and of -2 `products`, each weighted by these.
struct Lead {
  int winner, rival;
  double lead, baseline;
  Vector squares, products;
};

class LeadFinder {
 public:
  explicit LeadFinder(Scoring scoring)
      : scoring_(std::move(scoring)),
        priors_(scoring_.offsets.array().exp()),
        scores_(scoring_.sides()),
        from_(priors_.size()),
        to_(priors_.size()) {}

  // A side of -1 stands for the best one, or for the best of the others.
  void find(const DistancePath& path, int winner, int rival, Lead& out) {
    for (int side = 0; side < scoring_.sides(); ++side) scores_[side] = score(path, side);
    out.winner = winner >= 0 ? winner : best_except(rival);
    out.rival = rival >= 0 ? rival : best_except(out.winner);
    out.lead = scores_[out.winner] - scores_[out.rival];
    out.squares.setZero(priors_.size());
    out.products.setZero(priors_.size());
    out.baseline = add_side(path, out.winner, 1, out);
    out.baseline -= add_side(path, out.rival, -1, out);
  }

 private:
  static constexpr int kSteps = 16;

  // A side at one point of the path. Its shares are exp(log_total) times `shares`, which sum to 1.
  struct Point {
    explicit Point(Index size) : distances(size), shares(size) {}
    Vector distances, shares;
    double log_total = 0;
  };

  int best_except(int other) const {
    int best = other == 0 ? 1 : 0;
    for (int side = best; side < scoring_.sides(); ++side) {
      if (side != other && scores_[side] > scores_[best]) best = side;
    }
    return best;
  }

  // Returns the side's nearest prototype there.
  int measure(const DistancePath& path, int side, double s, Point& point) const {
    int nearest = scoring_.starts[side];
    for (int k = nearest; k < scoring_.starts[side + 1]; ++k) {
      point.distances[k] = path.at(k, s);
      if (point.distances[k] < point.distances[nearest]) nearest = k;
    }
    return nearest;
  }

  // The shares are taken relative to that at the least distance, so that they cannot all underflow.
  double tempered_score(const DistancePath& path, int side, double s, Point& point) const {
    const double least = point.distances[measure(path, side, s, point)];
    const double nu = scoring_.nu;
    const int first = scoring_.starts[side];
    const int count = scoring_.starts[side + 1] - first;
    for (int k = first; k < first + count; ++k) {
      point.shares[k] = priors_[k] * falloff(point.distances[k], least);
    }
    const double total = point.shares.segment(first, count).sum();
    point.shares.segment(first, count) *= 1 / total;
    point.log_total = std::log(total) - (std::isinf(nu) ? least : nu * std::log(1 + least / nu));
    return scoring_.temperature * point.log_total + scoring_.intercepts[side];
  }

  double falloff(double distance, double least) const {
    const double nu = scoring_.nu;
    if (std::isinf(nu)) return std::exp(least - distance);
    double ratio = (nu + least) / (nu + distance);
    double power = 1;
    for (; 2 * power <= nu; power *= 2) ratio *= ratio;
    return power == nu ? ratio : std::pow(ratio, nu / power);
  }

  double score(const DistancePath& path, int side) {
    if (scoring_.nu > 0) return tempered_score(path, side, 1, to_);
    return -to_.distances[measure(path, side, 1, to_)];
  }

  // Adds the weights of a side's distances, and returns its score at the mean row.
  double add_side(const DistancePath& path, int side, double sign, Lead& out) {
    if (scoring_.nu == 0) {
      const int nearest = measure(path, side, 1, to_);
      out.squares[nearest] -= sign;
      out.products[nearest] -= sign;
      return -path.centre[nearest];
    }
    const double baseline = tempered_score(path, side, 0, to_);
    for (int step = 1; step <= kSteps; ++step) {
      std::swap(from_, to_);
      tempered_score(path, side, step / double{kSteps}, to_);
      add_secants(side, sign * scoring_.temperature / kSteps, (2 * step - 1.0) / kSteps, out);
    }
    return baseline;
  }

  // A distance's weight changes on the way. It is taken as a secant over each step, under which the
  // changes in the distances add up exactly to that in the log of the side's total.
  void add_secants(int side, double factor, double square_factor, Lead& out) const {
    const double rise = to_.log_total - from_.log_total;
    const double apart = std::max(std::abs(rise), 1e-300);
    const double drop = -std::expm1(-apart);
    factor *= apart / drop;
    for (int k = scoring_.starts[side]; k < scoring_.starts[side + 1]; ++k) {
      const double before = from_.shares[k] * (rise > 0 ? 1 - drop : 1);
      const double after = to_.shares[k] * (rise > 0 ? 1 : 1 - drop);
      const double change = to_.distances[k] - from_.distances[k];
      const double damping = 1 + (from_.distances[k] + change / 2) / scoring_.nu;
      // Where the secant would cancel, the tangent is as exact.
      const double slope = std::abs(change) > 1e-5 * damping ? (after - before) / change
                                                             : -(before + after) / (2 * damping);
      out.products[k] += factor * slope;
      out.squares[k] += factor * slope * square_factor;
    }
  }

  Scoring scoring_;
  Vector priors_, scores_;
  Point from_, to_;
};

}  // namespace lvq

#endif
