// The kernels of a piecewise-linear curve, which is a sum of ramps: x clamped to each segment.
#ifndef LVQ_KERNELS_RAMPS_H
#define LVQ_KERNELS_RAMPS_H

#include "tiles.h"

namespace lvq::tiles {

template <int W>
struct Ramps {
  using Vector = typename Register<W>::Type;

  LVQ_INLINE void clamp(Vector& x, double low, double high) {
    x = x < low ? Vector{} + low : x;
    x = x > high ? Vector{} + high : x;
  }

  LVQ_INLINE void bend(const Curve& curve, const double* x, Index count, double* out) {
    for (Index lane = 0; lane < count; lane += W) {
      const Vector value = *Tiles<W>::vectors(x + lane);
      Vector inside = value;
      clamp(inside, curve.knots[0], curve.knots[kSegments]);
      Vector sum = curve.shift + (value - inside);
      LVQ_UNROLL for (int s = 0; s < kSegments; ++s) {
        Vector ramp = value;
        clamp(ramp, curve.knots[s], curve.knots[s + 1]);
        sum += curve.slopes[s] * ramp;
      }
      *Tiles<W>::vectors(out + lane) = sum;
    }
  }

  LVQ_INLINE void add_ramps(const double* knots, const double* x, const double* weights,
                            Index count, double* sums) {
    Vector totals[1][kSegments + 1];
    Tiles<W>::clear(totals);
    for (Index lane = 0; lane < count; lane += W) {
      const Vector weight = *Tiles<W>::vectors(weights + lane);
      LVQ_UNROLL for (int s = 0; s < kSegments; ++s) {
        Vector ramp = *Tiles<W>::vectors(x + lane);
        clamp(ramp, knots[s], knots[s + 1]);
        totals[0][s] += weight * ramp;
      }
      totals[0][kSegments] += weight;
    }
    LVQ_UNROLL for (int s = 0; s <= kSegments; ++s) sums[s] += Tiles<W>::total(totals[0][s]);
  }
};

}  // namespace lvq::tiles

#endif
