// R's own lbfgsb() cannot be interrupted without a long jump, hence this short one.
#ifndef LVQ_SOLVERS_LBFGS_H
#define LVQ_SOLVERS_LBFGS_H

#include <deque>
#include <functional>

#include "../base/algebra.h"
#include "history.h"

namespace lvq {

// Returns the value at a position, and writes the gradient.
using Function = std::function<double(const Vector&, Vector&)>;

// For a function with kinks: adjusts a step (from, gradient, length along it, to) so that it can
// end on one. Returns false if the step is too long to be tried.
using Proximal = std::function<bool(const Vector&, const Vector&, double, Vector&)>;

class Lbfgs {
 public:
  Lbfgs(Function function, Vector start, Proximal proximal = {})
      : function_(std::move(function)), proximal_(std::move(proximal)) {
    here_.position = std::move(start);
    here_.cost = function_(here_.position, here_.gradient);
  }

  // Goes on until the history holds `settings.epochs` epochs, or the cost has settled.
  Vector minimise(const SolverSettings& settings, History& history) {
    if (history.costs.empty() && !history.record(here_.cost)) return here_.position;
    history.converged = false;
    for (int done = 1; history.epochs() < settings.epochs && !history.converged; ++done) {
      if (!step()) {
        history.converged = true;
      } else if (history.record(here_.cost)) {
        history.converged = done >= kWindow && history.settled(kWindow, settings.tolerance);
      } else {
        break;
      }
    }
    return here_.position;
  }

 private:
  static constexpr std::size_t kMemory = 8;
  static constexpr int kWindow = 3;
  static constexpr int kTrials = 20;
  static constexpr double kFirstStep = 0.1;

  struct Point {
    Vector position;
    Vector gradient;
    double cost = 0;
  };

  struct Curvature {
    Vector step;
    Vector change;  // of the gradient
    double product = 0;
    double square = 0;  // of the change
    double weight = 0;
  };

  // Returns false when not even steepest descent lowers the cost.
  bool step() {
    while (!search(direction())) {
      if (memory_.empty()) return false;
      memory_.clear();
    }
    remember();
    std::swap(here_, next_);
    return true;
  }

  const Vector& direction() {
    direction_ = -here_.gradient;
    if (memory_.empty()) {
      scale_ = kFirstStep / direction_.norm();
      return direction_ = kFirstStep * direction_.normalized();
    }
    // Each update also takes the product that the next one needs, in the same pass over memory.
    const auto add = [&](double factor, const Vector& added, const Vector& other) {
      return kernels().add_and_dot(factor, added.data(), direction_.data(), other.data(),
                                   direction_.size());
    };
    double product = add(0, memory_.back().step, memory_.back().step);
    for (std::size_t i = memory_.size(); i-- > 0;) {
      Curvature& pair = memory_[i];
      pair.weight = product / pair.product;
      product = add(-pair.weight, pair.change, i > 0 ? memory_[i - 1].step : pair.change);
    }
    scale_ = memory_.back().product / memory_.back().square;
    direction_ *= scale_;
    product *= scale_;
    for (std::size_t i = 0; i < memory_.size(); ++i) {
      const Curvature& pair = memory_[i];
      const Vector& next = i + 1 < memory_.size() ? memory_[i + 1].change : pair.step;
      product = add(pair.weight - product / pair.product, pair.step, next);
    }
    return direction_;
  }

  // Looks for the weak Wolfe conditions, which suit a cost with kinks where the winners change.
  // After one overshoot it settles for sufficient decrease.
  bool search(const Vector& direction) {
    const double slope = here_.gradient.dot(direction);
    if (!(slope < 0)) return false;
    double length = 1;
    bool overshot = false;
    for (int trial = 1; trial <= kTrials; ++trial) {
      next_.position = here_.position + length * direction;
      if (proximal_ &&
          !proximal_(here_.position, here_.gradient, length * scale_, next_.position)) {
        length *= 0.5;
        overshot = true;
        continue;
      }
      next_.cost = function_(next_.position, next_.gradient);
      const double rise = next_.cost - here_.cost;
      if (!(rise <= 1e-4 * length * slope)) {
        const double parabola = -slope * length / (2 * (rise - length * slope));
        length *= parabola > 0.1 ? std::min(parabola, 0.5) : 0.1;
        overshot = true;
      } else if (overshot || trial == kTrials || next_.gradient.dot(direction) >= 0.9 * slope) {
        return true;
      } else {
        length *= 2.5;
      }
    }
    return false;
  }

  void remember() {
    spare_.step = next_.position - here_.position;
    spare_.change = next_.gradient - here_.gradient;
    spare_.product = spare_.step.dot(spare_.change);
    spare_.square = spare_.change.squaredNorm();
    if (!(spare_.product > 1e-10 * spare_.step.norm() * std::sqrt(spare_.square))) return;
    memory_.emplace_back();
    std::swap(memory_.back(), spare_);
    if (memory_.size() > kMemory) {
      std::swap(memory_.front(), spare_);
      memory_.pop_front();
    }
  }

  Function function_;
  Proximal proximal_;
  double scale_ = 1;  // of the gradient within the direction
  Point here_, next_;
  Vector direction_;
  std::deque<Curvature> memory_;
  Curvature spare_;  // keeps its storage, so that an iteration allocates nothing
};

}  // namespace lvq

#endif
