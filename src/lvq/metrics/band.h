#ifndef LVQ_METRICS_BAND_H
#define LVQ_METRICS_BAND_H

#include "metric.h"

namespace lvq {

// Omega(i, j) = 0 where |i - j| > b. The parameters have 2b + 1 rows, with Omega(i, j) at
// (b + i - j, j); the corners that fall outside Omega stay zero.
class BandMetric : public Metric {
 public:
  using Metric::Metric;

  Index outputs() const override { return inputs(); }

  void apply(const VectorIn& v, VectorOut out) const override {
    out.setZero();
    each_entry([&](Index i, Index j, Index slot) { out[i] += omega_(slot, j) * v[j]; });
  }

  void apply_transposed(const VectorIn& z, VectorOut out) const override {
    out.setZero();
    each_entry([&](Index i, Index j, Index slot) { out[j] += omega_(slot, j) * z[i]; });
  }

  void add_outer(double factor, const VectorIn& z, const VectorIn& v,
                 MatrixOut out) const override {
    each_entry([&](Index i, Index j, Index slot) { out(slot, j) += factor * z[i] * v[j]; });
  }

  void embed(const Block& x, Block& z) const override {
    z.reshape(outputs(), x.count());
    z.clear();
    each_entry(
        [&](Index i, Index j, Index slot) { view(z).col(i) += omega_(slot, j) * view(x).col(j); });
  }

  void embed_back(const Block& z, Block& x) const override {
    x.reshape(inputs(), z.count());
    x.clear();
    each_entry(
        [&](Index i, Index j, Index slot) { view(x).col(j) += omega_(slot, j) * view(z).col(i); });
  }

  void accumulate(const Block& x, const Block& z, const double* weights, Block& scratch,
                  Matrix& moment) const override {
    kernels().weigh(weights, z, scratch);
    each_entry([&](Index i, Index j, Index slot) {
      moment(slot, j) += view(scratch).col(i).dot(view(x).col(j));
    });
  }

 private:
  template <class Visit>
  void each_entry(Visit visit) const {
    const Index half = omega_.rows() / 2;
    for (Index j = 0; j < inputs(); ++j) {
      const Index last = std::min(inputs() - 1, j + half);
      for (Index i = std::max<Index>(0, j - half); i <= last; ++i) visit(i, j, half + i - j);
    }
  }
};

}  // namespace lvq

#endif
