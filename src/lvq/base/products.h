#ifndef LVQ_BASE_PRODUCTS_H
#define LVQ_BASE_PRODUCTS_H

#include "algebra.h"

namespace lvq {

// Products of matrices on the vector kernels, which Eigen must not use. A result lasts until the
// next call.
class Products {
 public:
  // a b
  const Block& times(const MatrixIn& a, const MatrixIn& b) {
    return combine(a, {b.data(), b.cols(), b.outerStride(), 1});
  }

  // a b'
  const Block& times_transposed(const MatrixIn& a, const MatrixIn& b) {
    return combine(a, {b.data(), b.rows(), 1, b.outerStride()});
  }

  // a' b
  const Matrix& cross(const MatrixIn& a, const MatrixIn& b) {
    view(left_.shaped(a.cols(), a.rows())) = a;
    view(right_.shaped(b.cols(), b.rows())) = b;
    sums_.setZero(a.cols(), b.cols());
    kernels().add_products(left_.block, right_.block, Shape::full, sums_.data());
    return sums_;
  }

 private:
  // A block that grows, and whose lanes past its count are zero.
  struct Room {
    Block block;
    Index most_lines = 0;

    Block& shaped(Index lines, Index count) {
      if (count != block.count() || lines > most_lines) {
        block = Block(lines, count);
        most_lines = lines;
      }
      block.reshape(lines, count);
      return block;
    }
  };

  const Block& combine(const MatrixIn& a, const Coefficients& factors) {
    view(left_.shaped(a.cols(), a.rows())) = a;
    kernels().multiply(factors, left_.block, Shape::full, result_.shaped(factors.rows, a.rows()));
    return result_.block;
  }

  Room left_, right_, result_;
  Matrix sums_;
};

}  // namespace lvq

#endif
