#ifndef LVQ_METRICS_DENSE_H
#define LVQ_METRICS_DENSE_H

#include "../base/products.h"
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

  void map(const MatrixIn& v, MatrixOut out) const override {
    if (v.cols() < kBatch) return Metric::map(v, out);
    out = view(products_.times(omega_, v));
  }

  void map_back(const MatrixIn& z, MatrixOut out) const override {
    if (z.cols() < kBatch) return Metric::map_back(z, out);
    out = products_.cross(omega_, z);
  }

  void subtract_outers(const MatrixIn& z, const MatrixIn& v, MatrixOut out) const override {
    if (z.cols() < kBatch) return Metric::subtract_outers(z, v, out);
    out -= view(products_.times_transposed(z, v));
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

 protected:
  mutable Products products_;  // only the calling thread maps points

 private:
  static constexpr Index kBatch = 4;  // fewer points do not pay for the copies
  Vector overlaps_;
};

}  // namespace lvq

#endif
