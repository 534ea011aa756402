// A model whose metric looks each value up in a table, in the form in which it is trained:
//
//   z = sum_j T_j(x_j),        d_k = sum_r exp(l_cr) (z_r - w_kr)^2   for prototype k of class c,
//   T_j[t] = g_j centred(s_t a_j + sum_{u <= t} h_u theta_u) + s_t c_j      at a number's knot t,
//   T_j[t] = g_j centred(theta_t)                                           at a level, or missing.
//
// The slope a, the line c and the steps theta have one value for each direction. The relevance g
// and the gates h are numbers, and their products with the others make training favour few
// variables and few steps. The lines are held in whitened axes, in which training finds the small
// differences between like columns.
#ifndef LVQ_MODEL_FACTORS_H
#define LVQ_MODEL_FACTORS_H

#include <vector>

#include "../data/slots.h"

namespace lvq {

using Floats = Eigen::VectorXf;

// What training knows of the slots besides their places.
struct SlotBasis {
  Slots slots;
  Index between;     // as in SlotRows
  Floats shares;     // of each slot, among its variable's observed values
  Floats scales;     // s
  Matrix whitening;  // one row a variable, and one column an axis
  Matrix earlier;    // a table to which this one is added, one slot a column; or empty
  Vector signs;      // for each variable, 1 if it must rise, -1 if it must fall, and otherwise 0

  SlotRun run(Index v) const {
    const int first = slots.first(v);
    return {slots.missing(v) - first, slots.is_number(v), &shares[first], &scales[first]};
  }
};

struct ShapeForm {
  Index directions;
  std::vector<int> labels;  // each prototype's class, in rising order
  int classes;
  bool is_local;  // has each class its own l?
  double nu;
  bool ordinal;
  Matrix first_prototypes, first_log_weights;  // one column a prototype, and one a metric
  Vector first_offsets;

  Index prototypes() const { return static_cast<Index>(labels.size()); }
  Index metrics() const { return is_local ? classes : 1; }
  Index metric_of(Index k) const { return is_local ? labels[k] : 0; }
};

// Where each kind of parameter stands in one vector. Every kind begins at a multiple of the
// directions.
struct FactorLayout {
  struct Span {
    Index first, count;
    Index end() const { return first + count; }
  };

  FactorLayout(const SlotBasis& basis, const ShapeForm& form) {
    const Index width = form.directions;
    const auto next = [&](Index count) {
      const Span span{size, count};
      size += round_up(count, width);
      return span;
    };
    steps = next(basis.slots.size() * width);
    // A value at the last slot reads one more, with a share of 0.
    size += width;
    slopes = next(basis.slots.variables() * width);
    lines = next(basis.whitening.cols() * width);
    prototypes = next(form.prototypes() * width);
    log_weights = next(form.metrics() * width);
    relevances = next(basis.slots.variables());
    gates = next(basis.slots.size());
    offsets = next(form.prototypes());
  }

  Index size = 0;
  Span steps{}, slopes{}, lines{}, prototypes{}, log_weights{}, relevances{}, gates{}, offsets{};
};

// Floats whose first lies at the start of a cache line, so that no register spans two.
class AlignedFloats {
 public:
  explicit AlignedFloats(Index size) : block_(1, divide_up(size, 2)), size_(size) {}

  float* data() { return reinterpret_cast<float*>(block_.line(0)); }
  const float* data() const { return reinterpret_cast<const float*>(block_.line(0)); }
  Eigen::Map<Floats> all() { return {data(), size_}; }
  Eigen::Map<const Floats> all() const { return {data(), size_}; }
  Eigen::Map<Floats> operator[](FactorLayout::Span span) {
    return {data() + span.first, span.count};
  }
  Eigen::Map<const Floats> operator[](FactorLayout::Span span) const {
    return {data() + span.first, span.count};
  }

 private:
  Block block_;
  Index size_;
};

}  // namespace lvq

#endif
