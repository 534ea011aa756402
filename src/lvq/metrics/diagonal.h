#ifndef LVQ_METRICS_DIAGONAL_H
#define LVQ_METRICS_DIAGONAL_H

#include "band.h"

namespace lvq {

// A band of width one, whose relevances are the squares of its parameters. Held fixed at one, it is
// the Euclidean metric.
class DiagonalMetric : public BandMetric {
 public:
  using BandMetric::BandMetric;

  void apply(const VectorIn& v, VectorOut out) const override { out = roots().cwiseProduct(v); }

  void apply_transposed(const VectorIn& z, VectorOut out) const override { apply(z, out); }

  void embed(const Block& x, Block& z) const override {
    z.reshape(outputs(), x.count());
    view(z) = view(x) * roots().asDiagonal();
  }

  // The published online step moves the relevances themselves, and clips them at zero.
  void descend(const OnlineStep& step, const MatrixIn& prototypes, MatrixOut images) override {
    relevances_ = roots().cwiseAbs2();
    for (Index p = 0; p < step.count; ++p) {
      relevances_ -= step.sizes[p] * step.differences.col(p).cwiseAbs2();
    }
    relevances_ = relevances_.cwiseMax(0.0);
    const double total = relevances_.sum();
    if (total == 0) return;  // a step that would erase every relevance is not taken
    omega_ = (relevances_ / (step.unit_trace ? total : 1)).cwiseSqrt().transpose();
    images = prototypes.transpose() * roots().asDiagonal();
  }

 private:
  Eigen::Map<const Vector> roots() const { return {omega_.data(), inputs()}; }

  Vector relevances_;
};

}  // namespace lvq

#endif
