// From sums over the rows to the gradient.
#ifndef LVQ_OBJECTIVE_GRADIENT_H
#define LVQ_OBJECTIVE_GRADIENT_H

#include "../model/model.h"

namespace lvq {

// The sums over rows from which one group's gradient follows. With c the pulls:
struct GroupSums {
  Matrix pulled;  // sum of c x, one column a prototype
  Vector totals;  // sum of c
  Matrix moment;  // see Metric::accumulate()
};

// With s = sum c x and r = sum c e for each prototype, sum c e e' = sum c x x' - w s' - r w'.
// The `prototypes` are measured from the same origin as the rows in the sums.
inline void finish_group(const Model& model, Index g, const Matrix& prototypes, GroupSums& sums,
                         Vector& gradient) {
  const Group& group = model.groups[g];
  const Metric& metric = *group.metric;
  const Index count = group.count;
  const auto w = prototypes.middleCols(group.first, count);
  Matrix points(model.inputs(), 2 * count);
  Matrix images(model.outputs(), 2 * count);
  points << sums.pulled - w * sums.totals.asDiagonal(), w;
  metric.map(points, images);
  auto by_prototype = model.prototypes_in(gradient).middleCols(group.first, count);
  metric.map_back(-2 * images.leftCols(count), by_prototype);
  if (model.learnt_metrics() == 0) return;
  metric.finish(sums.moment, model.metric_in(gradient, g));
  points << w, sums.pulled;
  metric.subtract_outers(images, points, model.metric_in(gradient, g));
  model.metric_in(gradient, g) *= 2;
}

// The offsets and the curves. `ramps` are summed under half the cost's derivatives by the rows.
inline void finish_rest(const Model& model, const Vector& offsets, const Matrix& ramps,
                        Vector& gradient) {
  if (model.learns.offsets) model.offsets_in(gradient) = offsets;
  model.curves.finish(2 * ramps, model.curves_in(gradient));
}

}  // namespace lvq

#endif
