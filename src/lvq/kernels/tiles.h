// The kernels, written once on the vector extensions of GCC and Clang. Each is inlined into a
// function that names its instruction set, so no compiler flag is needed. The unroll pragmas keep
// the tiles in registers at -O2.
#ifndef LVQ_KERNELS_TILES_H
#define LVQ_KERNELS_TILES_H

#include "kernels.h"

#define LVQ_INLINE static inline __attribute__((always_inline))
#define LVQ_UNROLL _Pragma("GCC unroll 8")

namespace lvq::tiles {

// Spelt out, because GCC mishandles a vector size that depends on a template argument.
template <int W>
struct Register;
template <>
struct Register<2> {
  using Type = double __attribute__((vector_size(16), may_alias));
  using Bits = std::uint64_t __attribute__((vector_size(16)));
};
template <>
struct Register<4> {
  using Type = double __attribute__((vector_size(32), may_alias));
  using Bits = std::uint64_t __attribute__((vector_size(32)));
};
template <>
struct Register<8> {
  using Type = double __attribute__((vector_size(64), may_alias));
  using Bits = std::uint64_t __attribute__((vector_size(64)));
};

// W doubles a register. A tile is kRows by kVectors registers, which leaves a few for the operands.
template <int W>
struct Tiles {
  using Vector = typename Register<W>::Type;
  static constexpr int kRows = W == 4 ? 3 : 4;
  static constexpr int kVectors = W == 2 ? 2 : 4;
  static constexpr int kLanes = W * kVectors;

  LVQ_INLINE const Vector* vectors(const double* at) { return reinterpret_cast<const Vector*>(at); }
  LVQ_INLINE Vector* vectors(double* at) { return reinterpret_cast<Vector*>(at); }

  LVQ_INLINE double total(const Vector& v) {
    if constexpr (W == 2) {
      return v[0] + v[1];
    } else {
      typename Tiles<W / 2>::Vector halves[2];
      __builtin_memcpy(halves, &v, sizeof v);
      return Tiles<W / 2>::total(halves[0] + halves[1]);
    }
  }

  // An initialiser would clear the tile in memory.
  template <int R, int C>
  LVQ_INLINE void clear(Vector (&tile)[R][C]) {
    LVQ_UNROLL for (int r = 0; r < R; ++r) {
      LVQ_UNROLL for (int c = 0; c < C; ++c) tile[r][c] = Vector{};
    }
  }

  // The hardware does not foresee a walk across lines, so a large sample would wait for memory.
  LVQ_INLINE void prefetch(const Block& x, Index first, Index lane) {
    if (lane >= x.count() || first + kRows > x.lines()) return;
    LVQ_UNROLL for (int r = 0; r < kRows; ++r) {
      LVQ_UNROLL for (int k = 0; k < kLanes; k += 8)
          __builtin_prefetch(x.line(first + r) + lane + k);
    }
  }

  // R lines of output, V registers long, from row i of `a`: products with x, or squared differences
  // from it.
  template <int R, int V, bool Differences>
  LVQ_INLINE void combine_tile(const Coefficients& a, Index i, const Block& x, Shape shape,
                               Index lane, double* out, Index out_stride) {
    Vector sums[R][V];
    clear(sums);
    const Index end = shape == Shape::lower ? i + R : x.lines();
    for (Index j = shape == Shape::upper ? i : 0; j < end; ++j) {
      const Vector* values = vectors(x.line(j) + lane);
      LVQ_UNROLL for (int r = 0; r < R; ++r) {
        const double coefficient = a.data[(i + r) * a.down + j * a.across];
        LVQ_UNROLL for (int v = 0; v < V; ++v) {
          if constexpr (Differences) {
            const Vector difference = values[v] - coefficient;
            sums[r][v] += difference * difference;
          } else {
            sums[r][v] += values[v] * coefficient;
          }
        }
      }
    }
    LVQ_UNROLL for (int r = 0; r < R; ++r) {
      Vector* target = vectors(out + (i + r) * out_stride + lane);
      LVQ_UNROLL for (int v = 0; v < V; ++v) target[v] = sums[r][v];
    }
  }

  // The last R rows. Fewer rows need a longer tile, to have enough sums in flight.
  template <int R, bool Differences>
  LVQ_INLINE void combine_rest(const Coefficients& a, const Block& x, Shape shape, double* out,
                               Index out_stride) {
    constexpr int kLong = R == 1 ? 8 : 4;
    const Index i = a.rows - R;
    Index lane = 0;
    for (; lane + Index{kLong} * W <= x.lanes(); lane += Index{kLong} * W) {
      combine_tile<R, kLong, Differences>(a, i, x, shape, lane, out, out_stride);
    }
    for (; lane < x.count(); lane += kLanes) {
      combine_tile<R, kVectors, Differences>(a, i, x, shape, lane, out, out_stride);
    }
  }

  template <bool Differences>
  LVQ_INLINE void combine(const Coefficients& a, const Block& x, Shape shape, double* out,
                          Index out_stride) {
    const Index rest = a.rows % kRows;
    for (Index lane = 0; lane < x.count(); lane += kLanes) {
      for (Index i = 0; i < a.rows - rest; i += kRows) {
        if constexpr (!Differences) prefetch(x, i, lane + kLanes);
        combine_tile<kRows, kVectors, Differences>(a, i, x, shape, lane, out, out_stride);
      }
    }
    if (rest == 1) combine_rest<1, Differences>(a, x, shape, out, out_stride);
    if (rest == 2) combine_rest<2, Differences>(a, x, shape, out, out_stride);
    if (kRows > 3 && rest == 3) combine_rest<3, Differences>(a, x, shape, out, out_stride);
  }

  template <bool Adds>
  LVQ_INLINE void weigh(const double* weights, const Block& x, double factor, Block& out) {
    const Index length = divide_up(x.count(), W);
    for (Index j = 0; j < x.lines(); ++j) {
      const Vector* values = vectors(x.line(j));
      Vector* target = vectors(out.line(j));
      LVQ_UNROLL for (Index v = 0; v < length; ++v) {
        const Vector product = values[v] * vectors(weights)[v];
        target[v] = Adds ? product + factor * target[v] : product;
      }
    }
  }

  template <int R, int C>
  LVQ_INLINE void product_tile(const Block& a, Index i, const Block& b, Index j, double* out) {
    Vector sums[R][C];
    clear(sums);
    for (Index lane = 0; lane < a.count(); lane += W) {
      LVQ_UNROLL for (int r = 0; r < R; ++r) {
        const Vector left = *vectors(a.line(i + r) + lane);
        LVQ_UNROLL for (int c = 0; c < C; ++c) sums[r][c] += left * *vectors(b.line(j + c) + lane);
      }
    }
    LVQ_UNROLL for (int c = 0; c < C; ++c) {
      LVQ_UNROLL for (int r = 0; r < R; ++r) out[(j + c) * a.lines() + i + r] += total(sums[r][c]);
    }
  }

  // The columns from j on: C at a time, and what is left in narrower tiles.
  template <int C>
  LVQ_INLINE void product_columns(const Block& a, const Block& b, Index j, Shape shape,
                                  double* out) {
    for (; j + C <= b.lines(); j += C) {
      const Index end = shape == Shape::upper ? j + C : a.lines();
      Index i = 0;
      for (; i < end && i + kRows <= a.lines(); i += kRows) product_tile<kRows, C>(a, i, b, j, out);
      for (; i < end; ++i) product_tile<1, C>(a, i, b, j, out);
    }
    if constexpr (C > 1) product_columns<(C + 1) / 2>(a, b, j, shape, out);
  }

  LVQ_INLINE void add_products(const Block& a, const Block& b, Shape shape, double* out) {
    product_columns<kVectors>(a, b, 0, shape, out);
  }

  LVQ_INLINE double add_and_dot(double factor, const double* x, double* y, const double* other,
                                Index count) {
    Vector sums[1][4];
    clear(sums);
    Index i = 0;
    while (i + Index{4} * W <= count) {
      LVQ_UNROLL for (int v = 0; v < 4; ++v, i += W) {
        Vector added, target, by;
        __builtin_memcpy(&added, x + i, sizeof added);
        __builtin_memcpy(&target, y + i, sizeof target);
        __builtin_memcpy(&by, other + i, sizeof by);
        target += factor * added;
        __builtin_memcpy(y + i, &target, sizeof target);
        sums[0][v] += target * by;
      }
    }
    double sum = total(sums[0][0] + sums[0][1] + sums[0][2] + sums[0][3]);
    for (; i < count; ++i) sum += (y[i] += factor * x[i]) * other[i];
    return sum;
  }

  LVQ_INLINE void keep_nearer(const Vector& distance, const Vector& line, Vector (&best)[2]) {
    best[1] = distance < best[0] ? line : best[1];
    best[0] = distance < best[0] ? distance : best[0];
  }

  LVQ_INLINE void nearest(const Block& distances, const int* line_classes,
                          const double* lane_classes, Block& out) {
    const Vector zero{};
    const Vector none = zero + __builtin_inf();
    for (Index lane = 0; lane < distances.count(); lane += W) {
      Vector own[2] = {none, zero - 1.0};
      Vector other[2] = {none, zero - 1.0};
      Vector line = zero;
      for (Index k = 0; k < distances.lines(); ++k, line += 1.0) {
        const Vector distance = *vectors(distances.line(k) + lane);
        const Vector gap = *vectors(lane_classes + lane) - static_cast<double>(line_classes[k]);
        keep_nearer(gap == zero ? distance : none, line, own);
        keep_nearer(gap == zero ? none : distance, line, other);
      }
      LVQ_UNROLL for (int i = 0; i < 2; ++i) {
        *vectors(out.line(i) + lane) = own[i];
        *vectors(out.line(2 + i) + lane) = other[i];
      }
    }
  }

  LVQ_INLINE double smallest(const Vector& v) {
    if constexpr (W == 2) {
      return v[1] < v[0] ? v[1] : v[0];
    } else {
      typename Tiles<W / 2>::Vector halves[2];
      __builtin_memcpy(halves, &v, sizeof v);
      return Tiles<W / 2>::smallest(halves[1] < halves[0] ? halves[1] : halves[0]);
    }
  }

  LVQ_INLINE int least(const double* values, int count) {
    constexpr double kPlaces[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const Vector none = Vector{} + __builtin_inf();
    Vector best[2] = {none, Vector{} - 1.0};
    Vector places;
    __builtin_memcpy(&places, kPlaces, sizeof places);
    int k = 0;
    for (Vector some; k + W <= count; k += W, places += double{W}) {
      __builtin_memcpy(&some, values + k, sizeof some);
      keep_nearer(some, places, best);
    }
    for (; k < count; ++k)
      keep_nearer(Vector{} + values[k], Vector{} + static_cast<double>(k), best);
    return static_cast<int>(smallest(best[0] == smallest(best[0]) ? best[1] : none));
  }
};

}  // namespace lvq::tiles

#endif
