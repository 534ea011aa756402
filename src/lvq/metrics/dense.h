#ifndef LVQ_METRICS_DENSE_H
#define LVQ_METRICS_DENSE_H

#include "metric.h"

namespace lvq {

// A matrix metric of any rank. The parameters are Omega itself.
class DenseMetric : public Metric {
 public:
  using Metric::Metric;

  Index outputs() const override { return omega_.rows(); }

  void apply(const VectorIn& v, VectorOut out) const override { out.noalias() = omega_ * v; }

  void apply_transposed(const VectorIn& z, VectorOut out) const override {
    out.noalias() = omega_.transpose() * z;
  }

  void add_outer(double factor, const VectorIn& z, const VectorIn& v,
                 MatrixOut out) const override {
    for (Index j = 0; j < v.size(); ++j) out.col(j) += (factor * v[j]) * z;
  }

  void embed(const Block& x, Block& z) const override {
    kernels().multiply(rows_of(omega_), x, Shape::full, z);
  }

  void embed_back(const Block& z, Block& x) const override {
    kernels().multiply(columns_of(omega_), z, Shape::full, x);
  }

  void accumulate(const Block& x, const Block& z, const double* weights, Block& scratch,
                  Matrix& moment) const override {
    kernels().weigh(weights, z, scratch);
    kernels().add_products(scratch, x, Shape::full, moment.data());
  }

  // The step has low rank, so the images follow in O(K m), not O(K m^2).
  void descend(const OnlineStep& step, const MatrixIn& prototypes, MatrixOut images) override {
    for (Index p = 0; p < step.count; ++p) {
      overlaps_.noalias() = prototypes.transpose() * step.differences.col(p);
      add_outer(-2 * step.sizes[p], overlaps_, step.projections.col(p), images);
    }
    images *= step_parameters(step);
  }

 private:
  Vector overlaps_;
};

}  // namespace lvq

#endif
