#ifndef LVQ_METRICS_METRIC_H
#define LVQ_METRICS_METRIC_H

#include <utility>

#include "../base/algebra.h"

namespace lvq {

// The pulls of one row on one metric, a column each.
struct OnlineStep {
  Index count = 0;
  Matrix differences;  // e = x - w
  Matrix projections;  // Omega e
  Vector sizes;        // the metric's learning rate times the pull
  bool unit_trace = true;
};

// A linear map Omega, which gives the squared distance |Omega (x - w)|^2. Its parameters are a
// matrix with one column a variable, whose Frobenius norm is Omega's.
class Metric {
 public:
  explicit Metric(Matrix parameters) : omega_(std::move(parameters)) {}
  virtual ~Metric() = default;

  const Matrix& parameters() const { return omega_; }
  virtual void set(const MatrixIn& parameters) { omega_ = parameters; }
  Index inputs() const { return omega_.cols(); }
  virtual Index outputs() const = 0;

  // out = Omega v, and out = Omega' z.
  virtual void apply(const VectorIn& v, VectorOut out) const = 0;
  virtual void apply_transposed(const VectorIn& z, VectorOut out) const = 0;

  // Adds factor * z v' to a matrix laid out like the parameters.
  virtual void add_outer(double factor, const VectorIn& z, const VectorIn& v,
                         MatrixOut out) const = 0;

  // The same three for all the columns of their matrices.
  virtual void map(const MatrixIn& v, MatrixOut out) const {
    for (Index k = 0; k < v.cols(); ++k) apply(v.col(k), out.col(k));
  }
  virtual void map_back(const MatrixIn& z, MatrixOut out) const {
    for (Index k = 0; k < z.cols(); ++k) apply_transposed(z.col(k), out.col(k));
  }
  virtual void subtract_outers(const MatrixIn& z, const MatrixIn& v, MatrixOut out) const {
    for (Index k = 0; k < z.cols(); ++k) add_outer(-1, z.col(k), v.col(k), out);
  }

  // Whether rows are measured through model/expansion.h, and not embedded.
  virtual bool is_expanded() const { return false; }

  // Maps rows, or points that are columns, to a space where this metric is Euclidean.
  virtual void embed(const Block& x, Block& z) const = 0;
  virtual void embed_points(const MatrixIn& points, MatrixOut out) const { map(points, out); }

  // The transpose of embed().
  virtual void embed_back(const Block& z, Block& x) const = 0;

  // accumulate() adds a block's share of sum_i weight_i (Omega x_i) x_i' to `moment`, in any form
  // that finish() turns into that sum. It gets z = embed(x) if it needs it.
  virtual bool needs_embedding() const { return true; }
  virtual void accumulate(const Block& x, const Block& z, const double* weights, Block& scratch,
                          Matrix& moment) const = 0;
  virtual void finish(Matrix& moment, MatrixOut sum) const { sum = moment; }

  // One online step, back to trace 1 if it asks. `images` holds Omega w for each prototype, a row
  // each, and is kept current.
  virtual void descend(const OnlineStep& step, const MatrixIn& prototypes, MatrixOut images) {
    step_parameters(step);
    refresh(prototypes, images);
  }

  void refresh(const MatrixIn& prototypes, MatrixOut images) const {
    Vector image(outputs());
    for (Index k = 0; k < prototypes.cols(); ++k) {
      apply(prototypes.col(k), image);
      images.row(k) = image.transpose();
    }
  }

 protected:
  // Returns the factor that restored the trace.
  double step_parameters(const OnlineStep& step) {
    for (Index p = 0; p < step.count; ++p) {
      add_outer(-2 * step.sizes[p], step.projections.col(p), step.differences.col(p), omega_);
    }
    const double factor = step.unit_trace ? 1 / omega_.norm() : 1;
    omega_ *= factor;
    return factor;
  }

  Matrix omega_;
};

}  // namespace lvq

#endif
