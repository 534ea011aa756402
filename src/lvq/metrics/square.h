#ifndef LVQ_METRICS_SQUARE_H
#define LVQ_METRICS_SQUARE_H

#include "dense.h"

namespace lvq {

// A full-rank matrix metric at half the work a row, for O(m^3) more a pass: it embeds with a
// triangular factor, and sums one triangle of x x'.
class SquareMetric : public DenseMetric {
 public:
  explicit SquareMetric(Matrix parameters) : DenseMetric(std::move(parameters)) { factorise(); }

  static bool pays_off(const Matrix& parameters, Index rows) {
    return parameters.rows() == parameters.cols() && parameters.cols() >= 8 &&
           rows >= 24 * parameters.cols();
  }

  void set(const MatrixIn& parameters) override {
    omega_ = parameters;
    factorise();
  }

  void embed(const Block& x, Block& z) const override {
    kernels().multiply(rows_of(triangle_), x, Shape::upper, z);
  }

  void embed_back(const Block& z, Block& x) const override {
    kernels().multiply(columns_of(triangle_), z, Shape::lower, x);
  }

  void embed_points(const MatrixIn& points, MatrixOut out) const override {
    out = view(products_.times(triangle_, points));
  }

  bool needs_embedding() const override { return false; }

  void accumulate(const Block& x, const Block& /*z*/, const double* weights, Block& scratch,
                  Matrix& moment) const override {
    kernels().weigh(weights, x, scratch);
    kernels().add_products(scratch, x, Shape::upper, moment.data());
  }

  void finish(Matrix& moment, MatrixOut sum) const override {
    mirror_upper(moment);
    map(moment, sum);
  }

 private:
  // QR, not Cholesky, because a trained Omega' Omega is nearly singular.
  void factorise() {
    triangle_ = Eigen::HouseholderQR<Matrix>(omega_).matrixQR().triangularView<Eigen::Upper>();
  }

  Matrix triangle_;
};

}  // namespace lvq

#endif
