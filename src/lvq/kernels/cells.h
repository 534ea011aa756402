// Products with sparse rows. A cell's column of coefficients lies along the registers.
#ifndef LVQ_KERNELS_CELLS_H
#define LVQ_KERNELS_CELLS_H

#include "tiles.h"

namespace lvq::tiles {

template <int W>
struct CellProducts {
  using Vector = typename Register<W>::Type;

  // For each of the W lines from `first`, 1 if it takes a value's square and otherwise 0.
  LVQ_INLINE void squared_lines(const CellLines& lines, Index first, Vector& squared) {
    constexpr double kPlaces[] = {0, 1, 2, 3, 4, 5, 6, 7};
    __builtin_memcpy(&squared, kPlaces, sizeof squared);
    squared = squared < static_cast<double>(lines.linear - first) ? Vector{} : Vector{} + 1.0;
  }

  // In a wide table each cell's column is far from the last, which the hardware cannot foresee.
  LVQ_INLINE void prefetch(const CellRows& x, Index row, Index height, const double* by_column) {
    for (int cell = x.starts[row]; cell < x.starts[row + 1]; ++cell) {
      const double* column = by_column + x.columns[cell] * height;
      for (Index at = 0; at < height; at += kWidestRegister) __builtin_prefetch(column + at);
    }
  }

  LVQ_INLINE void add_gathered(const CellRows& x, const CellLines& lines, const double* by_column,
                               Block& out) {
    for (Index row = 0; row < out.count(); ++row) {
      if (row + 1 < out.count()) prefetch(x, row + 1, lines.height, by_column);
      for (Index first = 0; first < out.lines(); first += W) {
        Vector squared;
        squared_lines(lines, first, squared);
        Vector sum{};
        for (int cell = x.starts[row]; cell < x.starts[row + 1]; ++cell) {
          Vector coefficients;
          __builtin_memcpy(&coefficients, by_column + x.columns[cell] * lines.height + first,
                           sizeof coefficients);
          sum += coefficients * ((1.0 - squared + squared * x.values[cell]) * x.values[cell]);
        }
        for (Index v = 0; v < W && first + v < out.lines(); ++v) out.line(first + v)[row] += sum[v];
      }
    }
  }

  LVQ_INLINE void add_scattered(const CellRows& x, const CellLines& lines, const Block& weights,
                                double* by_column) {
    const Index last = weights.lines() - 1;
    for (Index row = 0; row < weights.count(); ++row) {
      if (row + 1 < weights.count()) prefetch(x, row + 1, lines.height, by_column);
      for (Index first = 0; first <= last; first += W) {
        Vector squared;
        squared_lines(lines, first, squared);
        Vector weight{};
        LVQ_UNROLL for (int v = 0; v < W; ++v) {
          weight[v] = weights.line(std::min(first + v, last))[row];
        }
        for (int cell = x.starts[row]; cell < x.starts[row + 1]; ++cell) {
          double* at = by_column + x.columns[cell] * lines.height + first;
          Vector sum;
          __builtin_memcpy(&sum, at, sizeof sum);
          sum += weight * ((1.0 - squared + squared * x.values[cell]) * x.values[cell]);
          __builtin_memcpy(at, &sum, sizeof sum);
        }
      }
    }
  }
};

}  // namespace lvq::tiles

#endif
