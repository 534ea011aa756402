// Eigen's types, and the bridges between them and the kernels.
#ifndef LVQ_BASE_ALGEBRA_H
#define LVQ_BASE_ALGEBRA_H

#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/QR>

#include "../kernels/kernels.h"

namespace lvq {

using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using MatrixIn = Eigen::Ref<const Matrix>;
using MatrixOut = Eigen::Ref<Matrix>;
using VectorIn = Eigen::Ref<const Vector>;
using VectorOut = Eigen::Ref<Vector>;

// A block as a matrix in R's orientation: one row a lane, one column a line.
inline Eigen::Map<Matrix, 0, Eigen::OuterStride<>> view(Block& block) {
  return {block.line(0), block.count(), block.lines(), Eigen::OuterStride<>(block.stride())};
}

inline Eigen::Map<const Matrix, 0, Eigen::OuterStride<>> view(const Block& block) {
  return {block.line(0), block.count(), block.lines(), Eigen::OuterStride<>(block.stride())};
}

inline Coefficients rows_of(const Matrix& a) { return {a.data(), a.rows(), 1, a.rows()}; }
inline Coefficients columns_of(const Matrix& a) { return {a.data(), a.cols(), a.rows(), 1}; }

// Completes a symmetric matrix from its upper triangle.
inline void mirror_upper(Matrix& a) {
  for (Index j = 0; j < a.cols(); ++j) {
    for (Index i = 0; i < j; ++i) a(j, i) = a(i, j);
  }
}

}  // namespace lvq

#endif
