#ifndef LVQ_METRICS_DIRECTIONS_H
#define LVQ_METRICS_DIRECTIONS_H

#include <stdexcept>

#include "metric.h"

namespace lvq {

// A weight for each variable, and a few directions: Omega is a diagonal D on top of a low matrix L.
// The first row of the parameters is D, and the others are L. It maps points alone, since a row's
// image would be as long as the row's dense form. Rows go through model/expansion.h.
class DirectionsMetric : public Metric {
 public:
  using Metric::Metric;

  Index outputs() const override { return inputs() + rank(); }
  bool is_expanded() const override { return true; }

  void apply(const VectorIn& v, VectorOut out) const override { map(v, out); }
  void apply_transposed(const VectorIn& z, VectorOut out) const override { map_back(z, out); }

  void add_outer(double factor, const VectorIn& z, const VectorIn& v,
                 MatrixOut out) const override {
    subtract_outers(-factor * z, v, out);
  }

  void map(const MatrixIn& v, MatrixOut out) const override {
    out.topRows(inputs()) = diagonal_.asDiagonal() * v;
    out.bottomRows(rank()) = directions_.transpose().lazyProduct(v);
  }

  void map_back(const MatrixIn& z, MatrixOut out) const override {
    out = diagonal_.asDiagonal() * z.topRows(inputs());
    for (Index k = 0; k < z.cols(); ++k)
      out.col(k).noalias() += directions_ * z.col(k).tail(rank());
  }

  void subtract_outers(const MatrixIn& z, const MatrixIn& v, MatrixOut out) const override {
    out.row(0) -= z.topRows(inputs()).cwiseProduct(v).rowwise().sum().transpose();
    for (Index i = 0; i < rank(); ++i)
      out.row(1 + i) -= (v * z.row(inputs() + i).transpose()).transpose();
  }

  void set(const MatrixIn& parameters) override {
    omega_ = parameters;
    diagonal_ = omega_.row(0);
    directions_ = omega_.bottomRows(rank()).transpose();
  }

  void embed(const Block& /*x*/, Block& /*z*/) const override { refuse_blocks(); }
  void embed_back(const Block& /*z*/, Block& /*x*/) const override { refuse_blocks(); }
  void accumulate(const Block& /*x*/, const Block& /*z*/, const double* /*weights*/,
                  Block& /*scratch*/, Matrix& /*moment*/) const override {
    refuse_blocks();
  }

 private:
  Index rank() const { return omega_.rows() - 1; }

  [[noreturn]] static void refuse_blocks() { throw std::logic_error("this metric maps no blocks"); }

  // The parameters again, each in one run of memory.
  Vector diagonal_ = omega_.row(0);
  Matrix directions_ = omega_.bottomRows(rank()).transpose();
};

}  // namespace lvq

#endif
