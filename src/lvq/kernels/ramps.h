// The kernels of a piecewise-linear curve, which is a sum of ramps: x clamped to each segment. A
// ramp is the difference of two hinges max(x, knot), and a hinge takes half its instructions.
#ifndef LVQ_KERNELS_RAMPS_H
#define LVQ_KERNELS_RAMPS_H

#include "tiles.h"

namespace lvq::tiles {

template <int W>
struct Ramps {
  using Vector = typename Register<W>::Type;
  static constexpr int kKnots = kSegments + 1;

  LVQ_INLINE void bend(const Curve& curve, const double* x, Index count, double* out) {
    Vector knots[kKnots];
    double turns[kKnots];  // the change of slope at each knot
    double shift = curve.shift;
    LVQ_UNROLL for (int s = 0; s < kKnots; ++s) {
      knots[s] = Vector{} + curve.knots[s];
      turns[s] = (s < kSegments ? curve.slopes[s] : 1) - (s > 0 ? curve.slopes[s - 1] : 1);
      shift += s > 0 ? curve.slopes[s - 1] * curve.knots[s] : -curve.knots[kSegments];
    }
    for (Index lane = 0; lane < count; lane += W) {
      const Vector value = *Tiles<W>::vectors(x + lane);
      Vector sum = shift + value;
      LVQ_UNROLL for (int s = 0; s < kKnots; ++s) {
        sum += turns[s] * (value > knots[s] ? value : knots[s]);
      }
      *Tiles<W>::vectors(out + lane) = sum;
    }
  }

  LVQ_INLINE void add_ramps(const double* places, const double* x, const double* weights,
                            Index count, double* sums) {
    Vector knots[kKnots];
    LVQ_UNROLL for (int s = 0; s < kKnots; ++s) knots[s] = Vector{} + places[s];
    Vector hinges[1][kKnots];
    Tiles<W>::clear(hinges);
    Vector total{};
    for (Index lane = 0; lane < count; lane += W) {
      const Vector value = *Tiles<W>::vectors(x + lane);
      const Vector weight = *Tiles<W>::vectors(weights + lane);
      LVQ_UNROLL for (int s = 0; s < kKnots; ++s) {
        hinges[0][s] += weight * (value > knots[s] ? value : knots[s]);
      }
      total += weight;
    }
    LVQ_UNROLL for (int s = 0; s < kSegments; ++s) {
      sums[s] += Tiles<W>::total(hinges[0][s] - hinges[0][s + 1] + total * knots[s + 1]);
    }
    sums[kSegments] += Tiles<W>::total(total);
  }
};

}  // namespace lvq::tiles

#endif
