// The margin rule's usual contest on whole registers. rules/contest.h has it for one row.
#ifndef LVQ_KERNELS_CONTESTS_H
#define LVQ_KERNELS_CONTESTS_H

#include "elementary.h"

namespace lvq::tiles {

template <int W>
struct Contests {
  using Vector = typename Register<W>::Type;

  LVQ_INLINE void logistic(const Block& nearest, double slope, double negligible, Block& out) {
    const Vector zero{};
    for (Index lane = 0; lane < out.count(); lane += W) {
      const Vector right = *Tiles<W>::vectors(nearest.line(0) + lane);
      const Vector wrong = *Tiles<W>::vectors(nearest.line(2) + lane);
      const Vector inverse = right + wrong > negligible ? 1.0 / (right + wrong) : zero;
      const Vector t = slope * (right - wrong) * inverse;
      Vector decay = t > 0.0 ? -t : t;
      Elementary<W>::to_exp(decay);
      const Vector larger = 1.0 / (1.0 + decay);
      const Vector common = 2 * slope * decay * larger * larger * inverse * inverse;
      *Tiles<W>::vectors(out.line(0) + lane) = t > 0.0 ? larger : decay * larger;
      *Tiles<W>::vectors(out.line(1) + lane) = common * wrong;
      *Tiles<W>::vectors(out.line(2) + lane) = -common * right;
    }
  }
};

}  // namespace lvq::tiles

#endif
