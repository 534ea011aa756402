// Products with sparse rows. A cell's column of coefficients lies along the registers.
#ifndef LVQ_KERNELS_CELLS_H
#define LVQ_KERNELS_CELLS_H

#include "tiles.h"

namespace lvq::tiles {

template <int W>
struct CellProducts {
  using Vector = typename Register<W>::Type;

  static constexpr int kWidest = 4;  // registers of lines that are taken together

  // For R registers of lines from `first`, 1 where a line takes a value's square and otherwise 0.
  template <int R>
  LVQ_INLINE void squared_lines(const CellLines& lines, Index first, Vector (&squared)[R]) {
    constexpr double kPlaces[] = {0, 1, 2, 3, 4, 5, 6, 7};
    Vector places;
    __builtin_memcpy(&places, kPlaces, sizeof places);
    LVQ_UNROLL for (Index r = 0; r < R; ++r) {
      const auto linear = static_cast<double>(lines.linear - first - r * W);
      squared[r] = places < linear ? Vector{} : Vector{} + 1.0;
    }
  }

  // In a wide table each cell's column is far from the last, which the hardware cannot foresee.
  LVQ_INLINE void prefetch(const CellRows& x, Index row, Index height, const double* by_column) {
    for (int cell = x.starts[row]; cell < x.starts[row + 1]; ++cell) {
      const double* column = by_column + x.columns[cell] * height;
      for (Index at = 0; at < height; at += kWidestRegister) __builtin_prefetch(column + at);
    }
  }

  template <int R>
  LVQ_INLINE void gather(const CellRows& x, const CellLines& lines, Index first, Index row,
                         const double* by_column, Block& out) {
    Vector squared[R];
    squared_lines(lines, first, squared);
    Vector sums[1][R];
    Tiles<W>::clear(sums);
    for (int cell = x.starts[row]; cell < x.starts[row + 1]; ++cell) {
      const double value = x.values[cell];
      const double* at = by_column + x.columns[cell] * lines.height + first;
      LVQ_UNROLL for (Index r = 0; r < R; ++r) {
        Vector coefficients;
        __builtin_memcpy(&coefficients, at + r * W, sizeof coefficients);
        sums[0][r] += coefficients * (value + squared[r] * (value * value - value));
      }
    }
    double found[R * W];
    __builtin_memcpy(found, sums, sizeof found);
    const Index count = std::min<Index>(Index{R} * W, out.lines() - first);
    for (Index i = 0; i < count; ++i) out.line(first + i)[row] += found[i];
  }

  template <int R>
  LVQ_INLINE void scatter(const CellRows& x, const CellLines& lines, Index first, Index row,
                          const Block& weights, double* by_column) {
    Vector squared[R];
    squared_lines(lines, first, squared);
    double row_weights[R * W];
    for (Index i = 0; i < Index{R} * W; ++i) {
      row_weights[i] = weights.line(std::min(first + i, weights.lines() - 1))[row];
    }
    Vector own[R];
    __builtin_memcpy(own, row_weights, sizeof own);
    const int end = x.starts[row + 1];
    for (int cell = x.starts[row]; cell < end; ++cell) {
      const double value = x.values[cell];
      double* at = by_column + x.columns[cell] * lines.height + first;
      LVQ_UNROLL for (Index r = 0; r < R; ++r) {
        Vector sum;
        __builtin_memcpy(&sum, at + r * W, sizeof sum);
        sum += own[r] * (value + squared[r] * (value * value - value));
        __builtin_memcpy(at + r * W, &sum, sizeof sum);
      }
    }
  }

  LVQ_INLINE void add_gathered(const CellRows& x, const CellLines& lines, const double* by_column,
                               Block& out) {
    for (Index row = 0; row < out.count(); ++row) {
      if (lines.is_far && row + 1 < out.count()) prefetch(x, row + 1, lines.height, by_column);
      Index first = 0;
      for (; first + Index{kWidest - 1} * W < out.lines(); first += Index{kWidest} * W) {
        gather<kWidest>(x, lines, first, row, by_column, out);
      }
      const Index rest = divide_up(out.lines() - first, W);
      if (rest == 1) gather<1>(x, lines, first, row, by_column, out);
      if (rest == 2) gather<2>(x, lines, first, row, by_column, out);
      if (rest == 3) gather<3>(x, lines, first, row, by_column, out);
    }
  }

  LVQ_INLINE void add_scattered(const CellRows& x, const CellLines& lines, const Block& weights,
                                double* by_column) {
    for (Index row = 0; row < weights.count(); ++row) {
      if (lines.is_far && row + 1 < weights.count()) prefetch(x, row + 1, lines.height, by_column);
      Index first = 0;
      for (; first + Index{kWidest - 1} * W < weights.lines(); first += Index{kWidest} * W) {
        scatter<kWidest>(x, lines, first, row, weights, by_column);
      }
      const Index rest = divide_up(weights.lines() - first, W);
      if (rest == 1) scatter<1>(x, lines, first, row, weights, by_column);
      if (rest == 2) scatter<2>(x, lines, first, row, weights, by_column);
      if (rest == 3) scatter<3>(x, lines, first, row, weights, by_column);
    }
  }
};

}  // namespace lvq::tiles

#endif
