// The vector code. It must stay free of Eigen: the linker would merge Eigen's inline functions
// across instruction sets.
#ifndef LVQ_KERNELS_KERNELS_H
#define LVQ_KERNELS_KERNELS_H

#include <string>
#include <vector>

#include "block.h"

namespace lvq {

// A small matrix with one column for each line of a block: a(i, j) is at i * down + j * across.
struct Coefficients {
  const double* data;
  Index rows;
  Index down;
  Index across;
};

// `upper` promises that a factor is upper triangular, or asks for that triangle of a result
// alone. `lower` is for a factor only. Some entries beyond the diagonal are still touched.
enum class Shape { full, upper, lower };

constexpr int kSegments = 6;

// shift + sum_s slopes[s] clamp(x, knots[s], knots[s + 1]), with a slope of 1 beyond the knots.
struct Curve {
  const double* knots;
  const double* slopes;
  double shift;
};

// The prototypes of a likelihood model. Those of class c are in [starts[c], starts[c + 1]).
struct Mixture {
  const double* offsets;
  const double* priors;  // their exponentials
  const int* starts;
  int classes;
  double nu;
  bool ordinal;
  bool soft;  // may a row's target be shared among classes?
};

struct MixtureBlocks {
  Block shares;   // one line a prototype
  Block damping;  // the same: 1 / (1 + d / nu)
  Block classes;  // one line a class: its probability
  Block cuts;     // the same: room for the ordinal form
};

// Sparse rows, as in data/cells.h.
struct CellRows {
  const int* starts;
  const int* columns;
  const double* values;
};

constexpr Index kWidestRegister = 8;

// The lines of a matrix that has a column for each sparse column. Its height is padded to whole
// registers. The first lines go with a cell's value, and the others with its square.
struct CellLines {
  Index height;
  Index linear;
  bool is_far;  // is the matrix too large for the cache?
};

// Some rows of a table of slots, as in data/slots.h.
struct SlotBatch {
  const int* slots;     // one for each row and variable
  const float* shares;  // of the next slot, for each row and each of the first `between` variables
  Index variables;
  Index between;
  const int* rows;
  Index count;
};

// One variable's slots, without that of its missing values, which follows them.
struct SlotRun {
  Index count;
  bool is_number;
  const float* shares;  // of the observed values
  const float* scales;  // what the slope and the line multiply
};

// The parameters of one variable's table, or their derivatives. model/factors.h has the equation.
template <class Number>
struct Factors {
  Number* relevance;
  Number* slope;
  Number* line;
  Number* steps;
  Number* gates;
};

// mean = memory * mean + gradient, and then values = kept * values - size * mean.
struct Descent {
  Index count;
  float memory;
  float kept;
  float size;
};

// The kernels for tables of one number of directions. Every `count` is a multiple of that.
struct LookupKernels {
  // Each row's z: `base` plus what its slots have in the table.
  void (*look_up)(const SlotBatch& x, const float* table, const float* base, float* z);

  // Adds each row's derivatives by z to those by its slots, and to their `sum`.
  void (*hand_back)(const SlotBatch& x, const float* by_z, float* by_table, float* sum);

  // One variable's part of the table. What centres it is added to `base`.
  void (*compose)(const SlotRun& run, const Factors<const float>& f, float* table, float* base);

  // The derivatives by its factors, from those by its table, which `by.steps` holds at first.
  void (*decompose)(const SlotRun& run, const Factors<const float>& f, const float* sum,
                    const Factors<float>& by);

  float (*squares)(const float* values, Index count);
  void (*descend)(const Descent& step, const float* gradient, float* mean, float* values);

  // average += share * (values - average)
  void (*blend)(const float* values, float share, Index count, float* average);
};

// One instruction set's kernels. A lane's result never depends on the other lanes.
struct Kernels {
  const char* name;

  // out[i] = sum_j a(i, j) x[j]
  void (*multiply)(Coefficients a, const Block& x, Shape shape, Block& out);

  // out[first + i] = sum_j (x[j] - a(i, j))^2. Direct differences keep tiny distances exact.
  void (*distances)(Coefficients a, const Block& x, Index first, Block& out);

  // out[j] = weights * x[j]
  void (*weigh)(const double* weights, const Block& x, Block& out);

  // out[j] = weights * x[j] + factor * out[j]
  void (*weigh_and_add)(const double* weights, const Block& x, double factor, Block& out);

  // sums(i, j) += the sum over lanes of a[i] b[j], with `sums` in column-major order.
  void (*add_products)(const Block& a, const Block& b, Shape shape, double* sums);

  // For each lane, the least distance among the lines whose class is the lane's, and among the
  // rest. `out` gets four lines: each distance, and then its line, or -1 if none is finite.
  void (*nearest)(const Block& distances, const int* line_classes, const double* lane_classes,
                  Block& out);

  // The place of the first least of some values, aligned or not, or -1 if none is finite.
  int (*least)(const double* values, int count);

  // y += factor * x, and then the product of y with `other`, on values that need not be aligned.
  double (*add_and_dot)(double factor, const double* x, double* y, const double* other,
                        Index count);

  // On the lines that nearest() found: each lane's logistic margin cost, and its derivatives by the
  // right and the wrong distance, as three lines of `out`.
  void (*logistic_contest)(const Block& nearest, double slope, double negligible, Block& out);

  // out = curve(x), on one line.
  void (*bend)(const Curve& curve, const double* x, Index count, double* out);

  // Adds the weighted sum of each segment's ramp, and then the sum of the weights.
  void (*add_ramps)(const double* knots, const double* x, const double* weights, Index count,
                    double* sums);

  void (*shares)(const Block& distances, const Mixture& mixture, MixtureBlocks& out);

  // After shares(), the loss against weighted targets, one line a class, which it overwrites. It
  // leaves the loss's derivatives by the offsets in `shares`, and by the distances in `damping`.
  double (*log_loss)(const Mixture& mixture, Block& targets, MixtureBlocks& blocks);

  // out[i] += sum_j a(i, j) x[j], over each row's cells.
  void (*add_gathered)(const CellRows& x, const CellLines& lines, const double* a, Block& out);

  // sums(i, j) += the sum over rows of weights[i] x[j]. The padding gets leftovers.
  void (*add_scattered)(const CellRows& x, const CellLines& lines, const Block& weights,
                        double* sums);

  LookupKernels lookups16;
  LookupKernels lookups32;

  const LookupKernels& lookups(Index directions) const {
    return directions == 16 ? lookups16 : lookups32;
  }
};

// The kernels in use: the widest that this CPU has, unless use_kernels() chose others.
const Kernels& kernels();

// The paths that this CPU can run, widest first.
std::vector<std::string> kernel_names();

void use_kernels(const std::string& name);

}  // namespace lvq

#endif
