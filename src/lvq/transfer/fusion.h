// Metric fusion: a metric whose pairwise distances follow those of the privileged space on the rows
// that have one, and those of the ordinary metric on all rows.
#ifndef LVQ_TRANSFER_FUSION_H
#define LVQ_TRANSFER_FUSION_H

#include <vector>

#include "../data/sample.h"
#include "../metrics/dense.h"
#include "../solvers/lbfgs.h"

namespace lvq {

// The mean over pairs of (|U x_i - U x_j|^2 - |t_i - t_j|^2)^2, without a loop over pairs.
// With x and t centred, W the total weight and delta_i = |U x_i|^2 - |t_i|^2, the sum over pairs is
//   2 W sum delta^2 + 2 (sum delta)^2 + 4 (|U X'X U'|^2 - 2 |U X'T|^2 + |T'T|^2).
class PairMismatch {
 public:
  struct Guide {
    Vector weights;
    Vector norms;  // |t_i|^2
    Matrix xx, xt, tt;
    double share;  // of the objective
  };

  PairMismatch(const Table& x, Guide guide, const Host& host)
      : sample_(x, Matrix(), kBlockRows, host), guide_(std::move(guide)), host_(host) {}

  // Returns this term's share of the objective, and adds its gradient.
  double add(const Matrix& u, Matrix& gradient) const {
    Matrix moment = Matrix::Zero(u.rows(), u.cols());
    const double squares = add_deltas(u, moment);
    const Matrix zx = u * guide_.xx;
    const Matrix zz = zx * u.transpose();
    const Matrix zt = u * guide_.xt;
    const double deltas = zz.trace() - guide_.tt.trace();
    const double total = guide_.weights.sum();
    const double factor = guide_.share / (total * (total - std::min(1.0, guide_.weights.mean())));
    const Matrix cross = zz * zx - zt * guide_.xt.transpose();
    gradient += factor * (8 * total * moment + 8 * deltas * zx + 16 * cross);
    return factor * (2 * total * squares + 2 * deltas * deltas +
                     4 * (zz.squaredNorm() - 2 * zt.squaredNorm() + guide_.tt.squaredNorm()));
  }

 private:
  // Returns sum delta^2, and adds sum delta (U x) x' to `moment`.
  double add_deltas(const Matrix& u, Matrix& moment) const {
    const DenseMetric metric(u);
    const Matrix origin = Matrix::Zero(u.rows(), 1);
    Block z(u.rows(), sample_.block_rows());
    Block scratch(u.rows(), sample_.block_rows());
    Block deltas(1, sample_.block_rows());
    double squares = 0;
    Index row = 0;
    Sample::Cursor cursor = sample_.cursor();
    for (Index number = 0; number < sample_.size(); ++number) {
      const Block& x = sample_.block(number, cursor);
      host_.poll();
      metric.embed(x, z);
      kernels().distances(columns_of(origin), z, 0, deltas);
      double* line = deltas.line(0);
      for (Index i = 0; i < x.count(); ++i, ++row) {
        const double delta = line[i] - guide_.norms[row];
        line[i] = guide_.weights[row] * delta;
        squares += line[i] * delta;
      }
      std::fill(line + x.count(), line + x.lanes(), 0.0);
      metric.accumulate(x, z, line, scratch, moment);
    }
    return squares;
  }

  Sample sample_;
  Guide guide_;
  const Host& host_;
};

inline double fusion_cost(const std::vector<PairMismatch>& terms, const Matrix& u,
                          Matrix& gradient) {
  gradient.setZero(u.rows(), u.cols());
  double cost = 0;
  for (const PairMismatch& term : terms) cost += term.add(u, gradient);
  return cost;
}

// Minimises the fusion cost from `start`. `steps` preconditions the columns of U.
inline Matrix fuse(const std::vector<PairMismatch>& terms, const Matrix& start, const Vector& steps,
                   const SolverSettings& settings) {
  const auto metric_at = [&](const Vector& position) -> Matrix {
    const Eigen::Map<const Matrix> shift(position.data(), start.rows(), start.cols());
    return start + shift * steps.asDiagonal();
  };
  const auto cost = [&](const Vector& position, Vector& gradient) {
    Matrix slope;
    const double value = fusion_cost(terms, metric_at(position), slope);
    slope = slope * steps.asDiagonal();
    gradient = Eigen::Map<const Vector>(slope.data(), slope.size());
    return value;
  };
  History history;
  return metric_at(Lbfgs(cost, Vector::Zero(start.size())).minimise(settings, history));
}

}  // namespace lvq

#endif
