#ifndef LVQ_SOLVERS_HISTORY_H
#define LVQ_SOLVERS_HISTORY_H

#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace lvq {

struct SolverSettings {
  int epochs;
  double tolerance;
  double prototype_rate = 0;
  double metric_rate = 0;
  unsigned seed = 0;
  bool falling_rates = true;  // for online descent
};

// The cost at the start and after each epoch, and how training ended.
class History {
 public:
  // The watcher hears of each epoch, and returns false if training has run away.
  explicit History(std::function<bool(int)> watcher = [](int) { return true; })
      : watcher_(std::move(watcher)) {}

  // Returns whether training may go on.
  bool record(double cost) {
    costs.push_back(cost);
    diverged = !watcher_(epochs()) || !std::isfinite(cost);
    return !diverged;
  }

  int epochs() const { return static_cast<int>(costs.size()) - 1; }

  // Whether the last `window` epochs changed the cost by less than `tolerance` each, on average.
  bool settled(int window, double tolerance) const {
    return epochs() >= window &&
           std::abs(costs[epochs() - window] - costs.back()) < window * tolerance;
  }

  std::vector<double> costs;
  bool converged = false;
  bool diverged = false;
  int kept = -1;  // the epoch whose parameters were returned, if not the last

 private:
  std::function<bool(int)> watcher_;
};

}  // namespace lvq

#endif
