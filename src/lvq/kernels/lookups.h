// The kernels of a metric that looks values up in tables. They work in single precision, which is
// ample for a noisy gradient and halves the memory that every step walks through. One slot's
// directions lie along the registers.
#ifndef LVQ_KERNELS_LOOKUPS_H
#define LVQ_KERNELS_LOOKUPS_H

#include "tiles.h"

namespace lvq::tiles {

// A `Stored` vector may lie anywhere. A variable must be a `Type`, or MinGW's GCC crashes at -O0.
// Clang takes the alignment only from an attribute before the equals sign.
template <int W>
struct Singles;
template <>
struct Singles<2> {
  using Type = float __attribute__((vector_size(16)));
  using Stored __attribute__((may_alias, aligned(4))) = Type;
};
template <>
struct Singles<4> {
  using Type = float __attribute__((vector_size(32)));
  using Stored __attribute__((may_alias, aligned(4))) = Type;
};
template <>
struct Singles<8> {
  using Type = float __attribute__((vector_size(64)));
  using Stored __attribute__((may_alias, aligned(4))) = Type;
};

// R directions, in registers that would hold W doubles.
template <int W, int R>
struct Lookups {
  using Vector = typename Singles<W>::Type;
  using Stored = typename Singles<W>::Stored;
  static_assert(alignof(Stored) == alignof(float));
  static constexpr int kWidth = 2 * W;
  static constexpr int N = R / kWidth;

  LVQ_INLINE const Stored* at(const float* table, Index slot) {
    return reinterpret_cast<const Stored*>(table + slot * R);
  }
  LVQ_INLINE Stored* at(float* table, Index slot) {
    return reinterpret_cast<Stored*>(table + slot * R);
  }

  LVQ_INLINE float total(const Vector& v) {
    if constexpr (W == 2) {
      return (v[0] + v[2]) + (v[1] + v[3]);
    } else {
      typename Lookups<W / 2, R>::Vector halves[2];
      __builtin_memcpy(halves, &v, sizeof v);
      return Lookups<W / 2, R>::total(halves[0] + halves[1]);
    }
  }

  // A batch's rows lie anywhere in the table, which the hardware cannot foresee.
  LVQ_INLINE void prefetch(const SlotBatch& x, Index row) {
    constexpr Index kLine = 16;
    for (Index j = 0; j < x.variables + kLine - 1; j += kLine) {
      __builtin_prefetch(x.slots + row * x.variables + std::min(j, x.variables - 1));
    }
    for (Index j = 0; x.between > 0 && j < x.between + kLine - 1; j += kLine) {
      __builtin_prefetch(x.shares + row * x.between + std::min(j, x.between - 1));
    }
  }

  LVQ_INLINE void look_up(const SlotBatch& x, const float* table, const float* base, float* z) {
    for (Index i = 0; i < x.count; ++i) {
      if (i + 8 < x.count) prefetch(x, x.rows[i + 8]);
      const int* slots = x.slots + x.rows[i] * x.variables;
      const float* shares = x.shares + x.rows[i] * x.between;
      Vector lower[N];
      Vector upper[N];
      LVQ_UNROLL for (int r = 0; r < N; ++r) {
        lower[r] = at(base, 0)[r];
        upper[r] = Vector{};
      }
      for (Index j = 0; j < x.between; ++j) {
        const Stored* row = at(table, slots[j]);
        LVQ_UNROLL for (int r = 0; r < N; ++r) {
          lower[r] += row[r];
          upper[r] += (row[N + r] - row[r]) * shares[j];
        }
      }
      for (Index j = x.between; j < x.variables; ++j) {
        LVQ_UNROLL for (int r = 0; r < N; ++r) lower[r] += at(table, slots[j])[r];
      }
      LVQ_UNROLL for (int r = 0; r < N; ++r) at(z, i)[r] = lower[r] + upper[r];
    }
  }

  LVQ_INLINE void hand_back(const SlotBatch& x, const float* by_z, float* by_table, float* sum) {
    for (Index i = 0; i < x.count; ++i) {
      const int* slots = x.slots + x.rows[i] * x.variables;
      const float* shares = x.shares + x.rows[i] * x.between;
      Vector own[N];
      LVQ_UNROLL for (int r = 0; r < N; ++r) {
        own[r] = at(by_z, i)[r];
        at(sum, 0)[r] += own[r];
      }
      for (Index j = 0; j < x.between; ++j) {
        Stored* row = at(by_table, slots[j]);
        const float share = shares[j];
        LVQ_UNROLL for (int r = 0; r < N; ++r) {
          row[r] += own[r] * (1 - share);
          row[N + r] += own[r] * share;
        }
      }
      for (Index j = x.between; j < x.variables; ++j) {
        Stored* row = at(by_table, slots[j]);
        LVQ_UNROLL for (int r = 0; r < N; ++r) row[r] += own[r];
      }
    }
  }

  LVQ_INLINE void compose(const SlotRun& run, const Factors<const float>& f, float* table,
                          float* base) {
    const float g = *f.relevance;
    Vector level[N];
    Vector mean[N];
    LVQ_UNROLL for (int r = 0; r < N; ++r) level[r] = mean[r] = Vector{};
    for (Index t = 0; t < run.count; ++t) {
      const float scale = run.scales[t];
      const float share = run.shares[t];
      const float gate = f.gates[t];
      LVQ_UNROLL for (int r = 0; r < N; ++r) {
        level[r] = run.is_number ? level[r] + at(f.steps, t)[r] * gate : at(f.steps, t)[r];
        const Vector own = level[r] + at(f.slope, 0)[r] * scale;
        mean[r] += own * share;
        at(table, t)[r] = own * g + at(f.line, 0)[r] * scale;
      }
    }
    LVQ_UNROLL for (int r = 0; r < N; ++r) {
      at(table, run.count)[r] = (mean[r] + at(f.steps, run.count)[r]) * g;
      at(base, 0)[r] -= mean[r] * g;
    }
  }

  LVQ_INLINE void decompose(const SlotRun& run, const Factors<const float>& f, const float* sum,
                            const Factors<float>& by) {
    const float g = *f.relevance;
    Vector observed[N];
    Vector above[N];
    Vector slope[N];
    Vector line[N];
    Vector relevance{};
    LVQ_UNROLL for (int r = 0; r < N; ++r) {
      Stored& missing = at(by.steps, run.count)[r];
      observed[r] = at(sum, 0)[r] - missing;
      relevance += missing * at(f.steps, run.count)[r];
      missing *= g;
      above[r] = slope[r] = line[r] = Vector{};
    }
    for (Index t = run.count - 1; t >= 0; --t) {
      const float scale = run.scales[t];
      const float share = run.shares[t];
      const float gate = run.is_number ? f.gates[t] : 1;
      Vector product{};
      LVQ_UNROLL for (int r = 0; r < N; ++r) {
        const Vector own = at(by.steps, t)[r];
        const Vector centred = own - observed[r] * share;
        line[r] += own * scale;
        slope[r] += centred * scale;
        above[r] = run.is_number ? above[r] + centred : centred;
        product += above[r] * at(f.steps, t)[r];
        at(by.steps, t)[r] = above[r] * (g * gate);
      }
      relevance += product * gate;
      by.gates[t] = run.is_number ? g * total(product) : 0;
    }
    LVQ_UNROLL for (int r = 0; r < N; ++r) {
      relevance += slope[r] * at(f.slope, 0)[r];
      at(by.slope, 0)[r] = slope[r] * g;
      at(by.line, 0)[r] = line[r];
    }
    *by.relevance = total(relevance);
  }

  LVQ_INLINE float squares(const float* values, Index count) {
    Vector sums[N] = {};
    for (Index i = 0; i < count / R; ++i) {
      LVQ_UNROLL for (int r = 0; r < N; ++r) sums[r] += at(values, i)[r] * at(values, i)[r];
    }
    LVQ_UNROLL for (int r = 1; r < N; ++r) sums[0] += sums[r];
    return total(sums[0]);
  }

  LVQ_INLINE void descend(const Descent& step, const float* gradient, float* mean, float* values) {
    const Descent own = step;
    for (Index i = 0; i < own.count / kWidth; ++i) {
      // The floor keeps the mean of an idle slot from becoming a subnormal number, which is slow.
      const Vector moved = at(mean, 0)[i] * own.memory + (at(gradient, 0)[i] + 1e-20F);
      at(mean, 0)[i] = moved;
      at(values, 0)[i] = at(values, 0)[i] * own.kept - moved * own.size;
    }
  }

  LVQ_INLINE void blend(const float* values, float share, Index count, float* average) {
    for (Index i = 0; i < count / kWidth; ++i) {
      at(average, 0)[i] += (at(values, 0)[i] - at(average, 0)[i]) * share;
    }
  }
};

}  // namespace lvq::tiles

#endif
