// Information-theoretic metric learning (Davis, Kulis, Jain, Sra and Dhillon): the metric nearest
// to a given one in LogDet divergence that keeps pairs within their bounds, with slack.
#ifndef LVQ_TRANSFER_ITML_H
#define LVQ_TRANSFER_ITML_H

#include "../base/algebra.h"
#include "../base/host.h"

namespace lvq {

struct PairBounds {
  Matrix differences;  // one pair a column
  Vector signs;        // 1 to hold a pair within its bound, -1 to push it beyond
  Vector bounds;
};

struct ItmlSolution {
  Matrix metric;
  Vector duals;
  Vector bounds;  // after slack
};

// Cyclic Bregman projections. `metric` must be positive definite, and stays so.
inline ItmlSolution itml(const Matrix& metric, const PairBounds& pairs, double slack, int sweeps,
                         const Host& host) {
  ItmlSolution state{metric, Vector::Zero(pairs.signs.size()), pairs.bounds};
  Vector image(metric.rows());
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (Index p = 0; p < pairs.signs.size(); ++p) {
      if (p % kLaneStep == 0) host.poll();
      image.noalias() = state.metric * pairs.differences.col(p);
      const double distance = image.dot(pairs.differences.col(p));
      if (!(distance > 0)) continue;
      const double sign = pairs.signs[p];
      const double violation = sign * (1 / distance - 1 / state.bounds[p]);
      const double step = std::min(state.duals[p], slack / (slack + 1) * violation);
      if (step == 0) continue;
      state.duals[p] -= step;
      state.bounds[p] = 1 / (1 / state.bounds[p] + sign * step / slack);
      const double factor = sign * step / (1 - sign * step * distance);
      state.metric.noalias() += (factor * image) * image.transpose();
    }
  }
  return state;
}

}  // namespace lvq

#endif
