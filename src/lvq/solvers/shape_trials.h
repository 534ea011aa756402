// Trains some candidates on their folds side by side, and stops each where its held-out loss has
// stopped falling. That takes the place of a search over penalties.
#ifndef LVQ_SOLVERS_SHAPE_TRIALS_H
#define LVQ_SOLVERS_SHAPE_TRIALS_H

#include <deque>
#include <limits>

#include "shape_descent.h"

namespace lvq {

struct ShapeFold {
  LabelledSlots train, test;
};

// One candidate on one fold. It has its own random order, so no thread changes a bit of it.
class ShapeRun {
 public:
  ShapeRun(const SlotBasis& basis, const ShapeForm& form, const Settings& settings,
           const ShapeFold& fold, unsigned seed)
      : test_(fold.test),
        descent_(basis, form, settings),
        batches_(fold.train, descent_.batch_size(), seed),
        rows_(test_.rows.size()),
        latest_(test_.rows.size(), form.classes) {
    std::iota(rows_.begin(), rows_.end(), 0);
  }

  int steps() const { return descent_.steps(); }
  void step() { descent_.step(batches_); }

  void judge() {
    ShapeCost& model = descent_.model();
    loss_ = 0;
    for (Index first = 0; first < latest_.rows(); first += kBlockRows) {
      const Index count = std::min(kBlockRows, latest_.rows() - first);
      const SlotBatch x = test_.rows.batch(&rows_[first], count);
      loss_ += model.loss(x, test_.targets, first, latest_.middleRows(first, count));
    }
  }

  double loss() const { return loss_; }
  void keep() { kept_ = latest_; }

  // The test rows' probabilities, when they were last kept.
  const Matrix& probabilities() const { return kept_; }

 private:
  const LabelledSlots& test_;
  ShapeDescent descent_;
  Batches batches_;
  std::vector<int> rows_;
  Matrix latest_, kept_;
  double loss_ = 0;
};

struct ShapeTrial {
  ShapeForm form;
  Settings settings;
  std::deque<ShapeRun> runs;
  double least_loss = std::numeric_limits<double>::infinity();
  int best_steps = 0;
  int steps = static_cast<int>(settings.number("first_steps"));
  bool is_done = false;

  // Interactions may show only after a plateau, so a trial goes on well past its best.
  void review() {
    double loss = 0;
    for (const ShapeRun& run : runs) loss += run.loss();
    if (loss < least_loss) {
      least_loss = loss;
      best_steps = steps;
      for (ShapeRun& run : runs) run.keep();
    }
    const auto most = static_cast<int>(settings.number("most_steps"));
    is_done = steps >= most ||
              steps >= settings.number("patience") * best_steps + settings.number("spare_steps");
    steps = std::min(std::max(steps + 8, steps * 7 / 6), most);
  }
};

inline void run_trials(std::deque<ShapeTrial>& trials, const Host& host) {
  for (int round = 1;; ++round) {
    std::vector<std::pair<ShapeRun*, int>> tasks;
    // The last candidates are the largest, and so start first.
    for (auto trial = trials.rbegin(); trial != trials.rend(); ++trial) {
      if (trial->is_done) continue;
      for (ShapeRun& run : trial->runs) tasks.emplace_back(&run, trial->steps);
    }
    if (tasks.empty()) return;
    Team team(host, static_cast<Index>(tasks.size()));
    team.run([&](Index task, Index member) {
      const auto [run, steps] = tasks[task];
      while (run->steps() < steps) {
        if (run->steps() % 16 == 0) team.checkpoint(member);
        run->step();
      }
      run->judge();
    });
    for (ShapeTrial& trial : trials) {
      if (!trial.is_done) trial.review();
    }
    host.report_epoch(round);
  }
}

}  // namespace lvq

#endif
