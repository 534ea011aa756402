// The log loss of a batch of rows under the model of model/factors.h, and its gradient.
//
// As in model/expansion.h, the distances are multiplied out. They are then products of some
// coefficients with a row's lines: each z, its square, and a 1.
#ifndef LVQ_OBJECTIVE_SHAPE_COST_H
#define LVQ_OBJECTIVE_SHAPE_COST_H

#include "../model/factors.h"
#include "../rules/likelihood.h"

namespace lvq {

class ShapeCost {
 public:
  ShapeCost(const SlotBasis& basis, const ShapeForm& form, Index most_rows)
      : basis_(basis),
        form_(form),
        layout_(basis, form),
        width_(form.directions),
        kernels_(kernels().lookups(width_)),
        rule_(Classes(form.labels, form.classes),
              {{{"nu", form.nu}, {"ordinal", form.ordinal}}, {}}),
        table_(layout_.steps.count + width_),
        base_(width_),
        lines_(layout_.slopes.count),
        rows_(most_rows * width_),
        in_axes_(basis.whitening.cols(), width_),
        in_variables_(basis.slots.variables(), width_),
        expanded_(2 * width_ + 1, most_rows),
        by_expanded_(2 * width_, most_rows),
        distances_(form.prototypes(), most_rows),
        coefficients_(form.prototypes(), 2 * width_ + 1),
        by_coefficients_(coefficients_.rows(), coefficients_.cols()) {
    rule_.follow(offsets_);
    std::fill_n(expanded_.line(2 * width_), expanded_.lanes(), 1.0);
  }
  ShapeCost(const ShapeCost&) = delete;

  const FactorLayout& layout() const { return layout_; }

  // Must come before any other call, and follow any change of the parameters.
  void set(const AlignedFloats& parameters) {
    parameters_ = &parameters;
    compose_table();
    expand_distances();
  }

  const Block& distances(const SlotBatch& x) {
    kernels_.look_up(x, table_.data(), base_.data(), rows_.data());
    expanded_.reshape(2 * width_ + 1, x.count);
    for (Index r = 0; r < width_; ++r) {
      double* line = expanded_.line(r);
      for (Index i = 0; i < x.count; ++i) line[i] = rows_.data()[i * width_ + r];
      Block square = expanded_.slice(width_ + r, 1);
      kernels().weigh(line, expanded_.slice(r, 1), square);
    }
    kernels().multiply(rows_of(coefficients_), expanded_, Shape::full, distances_);
    return distances_;
  }

  // Of the rows whose targets begin at `first`. It also gives their `probabilities`.
  double loss(const SlotBatch& x, const Targets& targets, Index first, MatrixOut probabilities) {
    probabilities = view(rule_.shares(distances(x)).classes);
    return rule_.pull_dense({distances_, targets, first}).cost;
  }

  double loss_and_gradient(const SlotBatch& x, const Targets& targets, AlignedFloats& gradient) {
    const DensePulls found = rule_.pull_dense({distances(x), targets, 0});
    gradient.all().setZero();
    gradient[layout_.offsets] = view(found.by_offset).colwise().sum().cast<float>();
    differentiate_coefficients(found.pulls, gradient);
    differentiate_table(x, found.pulls, gradient);
    return found.cost;
  }

  // Adds what draws each prototype towards the rows of the last batch that are nearest to it. The
  // loss alone would let it wander far from them.
  void add_attraction(const Targets& targets, double strength, AlignedFloats& gradient) const {
    for (Index i = 0; i < targets.labels.size(); ++i) {
      const auto [first, end] =
          std::equal_range(form_.labels.begin(), form_.labels.end(), targets.labels[i]);
      Index k = first - form_.labels.begin();
      for (Index other = k + 1; other < end - form_.labels.begin(); ++other) {
        if (distances_.line(other)[i] < distances_.line(k)[i]) k = other;
      }
      float* by_point = gradient.data() + layout_.prototypes.first + k * width_;
      const double* weights = &weights_(0, form_.metric_of(k));
      const double factor = 2 * strength * targets.weights[i];
      for (Index r = 0; r < width_; ++r) {
        by_point[r] +=
            static_cast<float>(factor * weights[r] * (prototypes_(r, k) - expanded_.line(r)[i]));
      }
    }
  }

  // The model itself, one column a slot, a prototype or a metric. z is `base()` plus the lookups.
  Matrix table() const { return by_direction(table_.data(), basis_.slots.size()); }
  Vector base() const { return base_.all().cast<double>(); }
  const Matrix& prototypes() const { return prototypes_; }
  const Matrix& weights() const { return weights_; }
  const Vector& offsets() const { return offsets_; }

 private:
  Matrix by_direction(const float* values, Index columns) const {
    return Eigen::Map<const Eigen::MatrixXf>(values, width_, columns).cast<double>();
  }

  template <class Number>
  Factors<Number> factors_of(Index v, Number* all, Number* lines) const {
    const Index first = basis_.slots.first(v);
    return {all + layout_.relevances.first + v, all + layout_.slopes.first + v * width_,
            lines + v * width_, all + layout_.steps.first + first * width_,
            all + layout_.gates.first + first};
  }

  // to = map * from, on rows of one value for each direction.
  void change_axes(Coefficients map, const float* from, Block& in, Block& out, float* to) const {
    for (Index j = 0; j < in.lines(); ++j) std::copy_n(from + j * width_, width_, in.line(j));
    kernels().multiply(map, in, Shape::full, out);
    for (Index j = 0; j < out.lines(); ++j) std::copy_n(out.line(j), width_, to + j * width_);
  }

  void compose_table() {
    const float* all = parameters_->data();
    change_axes(rows_of(basis_.whitening), all + layout_.lines.first, in_axes_, in_variables_,
                lines_.data());
    base_.all().setZero();
    for (Index v = 0; v < basis_.slots.variables(); ++v) {
      kernels_.compose(basis_.run(v), factors_of<const float>(v, all, lines_.data()),
                       table_.data() + basis_.slots.first(v) * width_, base_.data());
    }
    const Eigen::Map<const Vector> earlier(basis_.earlier.data(), basis_.earlier.size());
    table_.all().head(earlier.size()) += earlier.cast<float>();
  }

  void expand_distances() {
    const float* all = parameters_->data();
    prototypes_ = by_direction(all + layout_.prototypes.first, form_.prototypes());
    weights_ = by_direction(all + layout_.log_weights.first, form_.metrics()).array().exp();
    offsets_ = (*parameters_)[layout_.offsets].cast<double>();
    for (Index k = 0; k < form_.prototypes(); ++k) {
      const auto weights = weights_.col(form_.metric_of(k));
      const auto w = prototypes_.col(k);
      coefficients_.row(k) << -2 * weights.cwiseProduct(w).transpose(), weights.transpose(),
          weights.dot(w.cwiseAbs2());
    }
  }

  void differentiate_coefficients(const Block& pulls, AlignedFloats& gradient) {
    by_coefficients_.setZero();
    kernels().add_products(pulls, expanded_, Shape::full, by_coefficients_.data());
    for (Index k = 0; k < form_.prototypes(); ++k) {
      const Index metric = form_.metric_of(k);
      float* by_point = gradient.data() + layout_.prototypes.first + k * width_;
      float* by_weight = gradient.data() + layout_.log_weights.first + metric * width_;
      const double pull = by_coefficients_(k, 2 * width_);
      for (Index r = 0; r < width_; ++r) {
        const double w = prototypes_(r, k);
        const double pulled = by_coefficients_(k, r);
        const double squares = by_coefficients_(k, width_ + r) + w * (w * pull - 2 * pulled);
        by_point[r] = static_cast<float>(2 * weights_(r, metric) * (w * pull - pulled));
        by_weight[r] += static_cast<float>(weights_(r, metric) * squares);
      }
    }
  }

  void differentiate_table(const SlotBatch& x, const Block& pulls, AlignedFloats& gradient) {
    Coefficients back = columns_of(coefficients_);
    back.rows = 2 * width_;
    kernels().multiply(back, pulls, Shape::full, by_expanded_);
    for (Index r = 0; r < width_; ++r) {
      const double* z = expanded_.line(r);
      const double* linear = by_expanded_.line(r);
      const double* squared = by_expanded_.line(width_ + r);
      for (Index i = 0; i < x.count; ++i) {
        rows_.data()[i * width_ + r] = static_cast<float>(linear[i] + 2 * z[i] * squared[i]);
      }
    }
    float sum[32] = {};
    kernels_.hand_back(x, rows_.data(), gradient.data() + layout_.steps.first, sum);
    for (Index v = 0; v < basis_.slots.variables(); ++v) {
      kernels_.decompose(basis_.run(v),
                         factors_of<const float>(v, parameters_->data(), lines_.data()), sum,
                         factors_of<float>(v, gradient.data(), lines_.data()));
    }
    change_axes(columns_of(basis_.whitening), lines_.data(), in_variables_, in_axes_,
                gradient.data() + layout_.lines.first);
  }

  const SlotBasis& basis_;
  const ShapeForm& form_;
  FactorLayout layout_;
  Index width_;
  const LookupKernels& kernels_;
  LikelihoodRule rule_;
  const AlignedFloats* parameters_ = nullptr;

  AlignedFloats table_, base_;
  AlignedFloats lines_;  // c for each variable, and later its derivatives
  AlignedFloats rows_;   // z for each row, and later its derivatives
  Block in_axes_, in_variables_, expanded_, by_expanded_, distances_;
  Matrix prototypes_, weights_, coefficients_, by_coefficients_;
  Vector offsets_;
};

}  // namespace lvq

#endif
