// A monotone variable moves a row along the first direction alone, and only one way. There the
// classes' prototypes stand in their order, under one weight. With light tails, a step along it
// then multiplies each class's share by a factor that rises with its rank, whatever the other
// variables are. So the probability of each class or a higher one cannot fall.
#ifndef LVQ_SOLVERS_MONOTONE_H
#define LVQ_SOLVERS_MONOTONE_H

#include "../model/factors.h"

namespace lvq {

// Moves the parameters to the nearest that keep this. Those form a convex set, so their running
// mean keeps it too. The basis gives such a variable no line.
inline void keep_monotone(const SlotBasis& basis, const ShapeForm& form, const FactorLayout& layout,
                          AlignedFloats& values) {
  if (basis.signs.isZero()) return;
  const Index width = form.directions;
  float* all = values.data();
  const auto confine = [&](float* point, double sign) {
    if (point[0] * sign < 0) point[0] = 0;
    std::fill_n(point + 1, width - 1, 0.0F);
  };
  const auto keep_positive = [](float& factor) { factor = std::max(factor, 0.0F); };
  for (Index v = 0; v < basis.slots.variables(); ++v) {
    if (basis.signs[v] == 0) continue;
    confine(all + layout.slopes.first + v * width, basis.signs[v]);
    keep_positive(all[layout.relevances.first + v]);
    for (int slot = basis.slots.first(v); slot <= basis.slots.missing(v); ++slot) {
      const bool is_missing = slot == basis.slots.missing(v);
      confine(all + layout.steps.first + slot * width, is_missing ? 0 : basis.signs[v]);
      keep_positive(all[layout.gates.first + slot]);
    }
  }
  for (Index k = 0; k < form.prototypes(); ++k) {
    all[layout.prototypes.first + k * width] = static_cast<float>(form.first_prototypes(0, k));
    all[layout.log_weights.first + form.metric_of(k) * width] = 0;
  }
}

}  // namespace lvq

#endif
