// Trains the model of model/factors.h by Adam on random batches. The model that counts is a running
// mean of the parameters, which is far less noisy than the last step's.
#ifndef LVQ_SOLVERS_SHAPE_DESCENT_H
#define LVQ_SOLVERS_SHAPE_DESCENT_H

#include "../objective/shape_cost.h"
#include "batches.h"
#include "monotone.h"

namespace lvq {

class ShapeDescent {
 public:
  ShapeDescent(const SlotBasis& basis, const ShapeForm& form, const Settings& settings)
      : basis_(basis),
        form_(form),
        batch_size_(static_cast<Index>(settings.number("batch_size"))),
        cost_(basis, form, std::max(batch_size_, kBlockRows)),
        kernels_(kernels().lookups(form.directions)),
        rate_(settings.number("rate")),
        decay_(settings.number("decay")),
        attraction_(settings.number("attraction")),
        values_(cost_.layout().size),
        gradient_(cost_.layout().size),
        mean_(cost_.layout().size),
        average_(cost_.layout().size),
        squares_(cost_.layout().size) {
    start(basis, form, settings);
    keep_monotone(basis_, form_, cost_.layout(), values_);
    average_.all() = values_.all();
    plan(basis, form.directions, settings);
  }

  Index batch_size() const { return batch_size_; }
  int steps() const { return steps_; }
  const AlignedFloats& average() const { return average_; }

  // The cost, set to the running mean.
  ShapeCost& model() {
    cost_.set(average_);
    return cost_;
  }

  double step(Batches& batches) {
    cost_.set(values_);
    const SlotBatch batch = batches.next();
    const double loss = cost_.loss_and_gradient(batch, batches.targets(), gradient_);
    cost_.add_attraction(batches.targets(), attraction_, gradient_);
    ++steps_;
    const double rate = rate_ * std::min(1.0, steps_ / 10.0);
    const double unbias = std::sqrt(1 - std::pow(kSquareMemory, steps_)) * (1 - kMeanMemory) /
                          (1 - std::pow(kMeanMemory, steps_));
    for (Pool& pool : pools_) descend(pool, rate, unbias);
    for (const Part& part : singles_) descend_each(part, rate, unbias);
    keep_monotone(basis_, form_, cost_.layout(), values_);
    const double share = std::max(1 - kAverageMemory, 3.0 / (steps_ + 2));
    kernels_.blend(values_.data(), static_cast<float>(share), cost_.layout().size, average_.data());
    return loss;
  }

 private:
  static constexpr float kMeanMemory = 0.9F;
  static constexpr float kSquareMemory = 0.98F;
  static constexpr double kAverageMemory = 0.99;

  struct Part {
    FactorLayout::Span span;
    double rate;
    bool decays = true;
    bool is_pooled = false;    // do its values share one second moment?
    bool is_relative = false;  // is the rate in proportion to each value?
  };

  // Parts that share one second moment. With one each, a rare level would move as fast as a common.
  struct Pool {
    std::vector<Part> parts;
    double square = 0;
  };

  // Small random slopes and levels let the directions part. A rare level starts nearer to 0.
  void start(const SlotBasis& basis, const ShapeForm& form, const Settings& s) {
    const FactorLayout& layout = cost_.layout();
    const Index width = form.directions;
    Shuffler random(0, 1);
    const auto scatter = [&](Index first, Index count, double spread) {
      std::generate_n(values_.data() + first, count, [&] { return spread * random.noise(); });
    };
    const double spread = s.number("slope_spread");
    for (Index v = 0; v < basis.slots.variables(); ++v) {
      const SlotRun run = basis.run(v);
      if (run.is_number) scatter(layout.slopes.first + v * width, width, spread);
      for (Index t = 0; t < run.count && !run.is_number; ++t) {
        scatter(layout.steps.first + (basis.slots.first(v) + t) * width, width,
                spread * std::sqrt(std::min(1.0F, 20 * run.shares[t])));
      }
    }
    scatter(layout.prototypes.first, layout.prototypes.count, s.number("prototype_spread"));
    const auto add = [&](FactorLayout::Span span, const Matrix& given) {
      values_[span] += Eigen::Map<const Vector>(given.data(), given.size()).cast<float>();
    };
    add(layout.prototypes, form.first_prototypes);
    add(layout.log_weights, form.first_log_weights);
    add(layout.offsets, form.first_offsets);
    values_[layout.relevances].setOnes();
    values_[layout.gates].setOnes();
  }

  void plan(const SlotBasis& basis, Index width, const Settings& s) {
    const FactorLayout& layout = cost_.layout();
    Pool steps;
    for (Index v = 0; v < basis.slots.variables(); ++v) {
      const SlotRun run = basis.run(v);
      const Index first = layout.steps.first + basis.slots.first(v) * width;
      const double rate = run.is_number ? s.number("step_rate") / static_cast<double>(run.count)
                                        : s.number("level_rate");
      steps.parts.push_back({{first, run.count * width}, rate});
      steps.parts.push_back({{first + run.count * width, width}, s.number("level_rate")});
      if (!run.is_number) continue;
      pools_.push_back({{{{layout.slopes.first + v * width, width}, s.number("slope_rate")}}});
    }
    pools_.push_back(steps);
    if (layout.lines.count > 0) pools_.push_back({{{layout.lines, s.number("line_rate")}}});
    singles_ = {{layout.prototypes, s.number("prototype_rate"), false},
                {layout.log_weights, s.number("weight_rate"), true},
                {layout.offsets, 1, false},
                {layout.relevances, 1, true, true},
                {layout.gates, s.number("gate_rate"), false, true, true}};
  }

  void descend(Pool& pool, double rate, double unbias) {
    double sum = 0;
    Index count = 0;
    for (const Part& part : pool.parts) {
      sum += kernels_.squares(gradient_.data() + part.span.first, part.span.count);
      count += part.span.count;
    }
    pool.square += (1 - kSquareMemory) * (sum / static_cast<double>(count) - pool.square);
    const double size = rate * unbias / (std::sqrt(pool.square) + 1e-10);
    for (const Part& part : pool.parts) {
      const Index at = part.span.first;
      const Descent step{part.span.count, kMeanMemory, static_cast<float>(1 - decay_ * rate),
                         static_cast<float>(size * part.rate)};
      kernels_.descend(step, gradient_.data() + at, mean_.data() + at, values_.data() + at);
    }
  }

  void descend_each(const Part& part, double rate, double unbias) {
    // The floor keeps these sums from becoming subnormal numbers, which are slow.
    const auto gradient = gradient_[part.span].array() + 1e-15F;
    auto mean = mean_[part.span].array();
    auto squares = squares_[part.span].array();
    auto values = values_[part.span].array();
    mean = kMeanMemory * mean + gradient;
    squares = kSquareMemory * squares + (1 - kSquareMemory) * gradient.square();
    if (part.is_pooled) squares.setConstant(squares.mean());
    const auto moves =
        static_cast<float>(rate * unbias * part.rate) * mean / (squares.sqrt() + 1e-10F);
    const auto kept = static_cast<float>(part.decays ? 1 - decay_ * rate : 1);
    if (part.is_relative) {
      values *= kept - moves;
    } else {
      values = kept * values - moves;
    }
  }

  const SlotBasis& basis_;
  const ShapeForm& form_;
  Index batch_size_;
  ShapeCost cost_;
  const LookupKernels& kernels_;
  double rate_, decay_, attraction_;
  AlignedFloats values_, gradient_, mean_, average_, squares_;
  std::vector<Pool> pools_;
  std::vector<Part> singles_;
  int steps_ = 0;
};

}  // namespace lvq

#endif
