#ifndef LVQ_MODEL_CURVES_H
#define LVQ_MODEL_CURVES_H

#include <stdexcept>
#include <vector>

#include "../base/algebra.h"

namespace lvq {

// What fixes a set of curves before training, one curve a column of each matrix. A ramp is a
// variable clamped to one segment; a segment may have no width.
struct CurveBasis {
  std::vector<int> variables;
  Matrix knots;
  Matrix means;        // of the ramps, over the training rows
  Matrix covariances;  // the same, flattened
};

// A rising piecewise-linear map for some of the variables, which keeps each one's mean and
// variance. Its parameters are the logs of the segments' relative slopes, so at zero it is the
// identity.
class Curves {
 public:
  Curves() = default;
  Curves(CurveBasis basis, const Matrix& log_slopes) : basis_(std::move(basis)) { set(log_slopes); }

  Index size() const { return log_slopes_.cols(); }
  const Matrix& parameters() const { return log_slopes_; }

  void set(const MatrixIn& log_slopes) {
    log_slopes_ = log_slopes;
    slopes_ = log_slopes.array().exp();
    for (Index j = 0; j < size(); ++j) {
      const Segments slopes = slopes_.col(j);
      slopes_.col(j) *= std::sqrt(covariance(j).sum() / slopes.dot(covariance(j) * slopes));
    }
  }

  // The same curves for blocks that hold only some variables, given in rising order.
  Curves among(const std::vector<int>& variables) const {
    Curves moved = *this;
    for (int& variable : moved.basis_.variables) {
      const auto found = std::lower_bound(variables.begin(), variables.end(), variable);
      if (found == variables.end() || *found != variable) {
        throw std::invalid_argument("a sparse column cannot have a curve");
      }
      variable = static_cast<int>(found - variables.begin());
    }
    return moved;
  }

  // Returns x itself if there are no curves, and otherwise `out`, which may be x.
  const Block& bend(const Block& x, Block& out) const {
    if (size() == 0) return x;
    if (&out != &x) {
      out.reshape(x.lines(), x.count());
      for (int j = 0; j < x.lines(); ++j) {
        if (std::binary_search(basis_.variables.begin(), basis_.variables.end(), j)) continue;
        std::copy_n(x.line(j), x.count(), out.line(j));
      }
    }
    for (Index j = 0; j < size(); ++j) {
      const double mean =
          basis_.means.col(j).sum() - basis_.knots.col(j).segment(1, kSegments - 1).sum();
      const Curve curve{basis_.knots.col(j).data(), slopes_.col(j).data(),
                        mean - slopes_.col(j).dot(basis_.means.col(j))};
      const int line = basis_.variables[j];
      kernels().bend(curve, x.line(line), x.count(), out.line(line));
    }
    return out;
  }

  // `slopes` holds the cost's derivatives by the bent x. `sums` has a row more than the parameters.
  void accumulate(const Block& x, const Block& slopes, Matrix& sums) const {
    for (Index j = 0; j < size(); ++j) {
      const int line = basis_.variables[j];
      kernels().add_ramps(basis_.knots.col(j).data(), x.line(line), slopes.line(line), x.count(),
                          sums.col(j).data());
    }
  }

  void finish(const Matrix& sums, MatrixOut gradient) const {
    for (Index j = 0; j < size(); ++j) {
      const Segments slopes = slopes_.col(j);
      const Segments by_slope =
          sums.col(j).head(kSegments) - sums(kSegments, j) * basis_.means.col(j);
      const Segments by_scale =
          covariance(j) * slopes * (slopes.dot(by_slope) / covariance(j).sum());
      gradient.col(j) = slopes.cwiseProduct(by_slope - by_scale);
    }
  }

 private:
  using Segments = Eigen::Matrix<double, kSegments, 1>;

  Eigen::Map<const Eigen::Matrix<double, kSegments, kSegments>> covariance(Index j) const {
    return Eigen::Map<const Eigen::Matrix<double, kSegments, kSegments>>(
        basis_.covariances.col(j).data());
  }

  CurveBasis basis_;
  Matrix log_slopes_ = Matrix(kSegments, 0);
  Matrix slopes_;
};

}  // namespace lvq

#endif
