#include "kernels.h"

#include <stdexcept>

#include "cells.h"
#include "contests.h"
#include "likelihood.h"
#include "lookups.h"
#include "ramps.h"

#ifdef __x86_64__
#define LVQ_AVX2
// Windows goes without AVX-512, which tools/windows.sh does not test.
#ifndef _WIN32
#define LVQ_AVX512
#endif
#endif

// Unless it is patched, MinGW's GCC spills wide registers with moves that need more alignment than
// its stack has. So in this file the assembler writes every aligned move as an unaligned one, which
// is as fast. Link-time optimisation could part the code from these macros, so DESCRIPTION turns it
// off. tools/windows.sh checks the result.
#if defined(LVQ_AVX2) && defined(_WIN32) && !defined(__clang__)
#define LVQ_ASSEMBLE_AS(aligned, unaligned) \
  __asm__(".macro " aligned " operands:vararg\n" unaligned " \\operands\n.endm");
LVQ_ASSEMBLE_AS("vmovapd", "vmovupd")
LVQ_ASSEMBLE_AS("vmovaps", "vmovups")
LVQ_ASSEMBLE_AS("vmovdqa", "vmovdqu")
#endif

// Defines path::kKernels, compiled with the given function attribute.
// NOLINTBEGIN(bugprone-macro-parentheses): an attribute cannot stand in parentheses
#define LVQ_PATH(path, width, attribute)                                                           \
  namespace path {                                                                                 \
  using Tiles = tiles::Tiles<width>;                                                               \
  attribute void multiply(Coefficients a, const Block& x, Shape shape, Block& out) {               \
    out.reshape(a.rows, x.count());                                                                \
    Tiles::combine<false>(a, x, shape, out.line(0), out.stride());                                 \
  }                                                                                                \
  attribute void distances(Coefficients a, const Block& x, Index first, Block& out) {              \
    Tiles::combine<true>(a, x, Shape::full, out.line(first), out.stride());                        \
  }                                                                                                \
  attribute void weigh(const double* weights, const Block& x, Block& out) {                        \
    out.reshape(x.lines(), x.count());                                                             \
    Tiles::weigh<false>(weights, x, 0, out);                                                       \
  }                                                                                                \
  attribute void weigh_and_add(const double* weights, const Block& x, double factor, Block& out) { \
    Tiles::weigh<true>(weights, x, factor, out);                                                   \
  }                                                                                                \
  attribute void add_products(const Block& a, const Block& b, Shape shape, double* sums) {         \
    Tiles::add_products(a, b, shape, sums);                                                        \
  }                                                                                                \
  attribute void nearest(const Block& d, const int* lines, const double* lanes, Block& out) {      \
    Tiles::nearest(d, lines, lanes, out);                                                          \
  }                                                                                                \
  attribute int least(const double* values, int count) { return Tiles::least(values, count); }     \
  attribute double add_and_dot(double factor, const double* x, double* y, const double* other,     \
                               Index count) {                                                      \
    return Tiles::add_and_dot(factor, x, y, other, count);                                         \
  }                                                                                                \
  attribute void logistic_contest(const Block& nearest, double slope, double negligible,           \
                                  Block& out) {                                                    \
    tiles::Contests<width>::logistic(nearest, slope, negligible, out);                             \
  }                                                                                                \
  attribute void bend(const Curve& curve, const double* x, Index count, double* out) {             \
    tiles::Ramps<width>::bend(curve, x, count, out);                                               \
  }                                                                                                \
  attribute void add_ramps(const double* knots, const double* x, const double* weights,            \
                           Index count, double* sums) {                                            \
    tiles::Ramps<width>::add_ramps(knots, x, weights, count, sums);                                \
  }                                                                                                \
  attribute void shares(const Block& d, const Mixture& mixture, MixtureBlocks& out) {              \
    tiles::Likelihood<width>::shares(d, mixture, out);                                             \
  }                                                                                                \
  attribute double log_loss(const Mixture& mixture, Block& targets, MixtureBlocks& blocks) {       \
    return tiles::Likelihood<width>::log_loss(mixture, targets, blocks);                           \
  }                                                                                                \
  attribute void add_gathered(const CellRows& x, const CellLines& lines, const double* a,          \
                              Block& out) {                                                        \
    tiles::CellProducts<width>::add_gathered(x, lines, a, out);                                    \
  }                                                                                                \
  attribute void add_scattered(const CellRows& x, const CellLines& lines, const Block& weights,    \
                               double* sums) {                                                     \
    tiles::CellProducts<width>::add_scattered(x, lines, weights, sums);                            \
  }                                                                                                \
  template <int R>                                                                                 \
  struct Lookups {                                                                                 \
    using Own = tiles::Lookups<width, R>;                                                          \
    attribute static void look_up(const SlotBatch& x, const float* table, const float* base,       \
                                  float* z) {                                                      \
      Own::look_up(x, table, base, z);                                                             \
    }                                                                                              \
    attribute static void hand_back(const SlotBatch& x, const float* by_z, float* by_table,        \
                                    float* sum) {                                                  \
      Own::hand_back(x, by_z, by_table, sum);                                                      \
    }                                                                                              \
    attribute static void compose(const SlotRun& run, const Factors<const float>& f, float* table, \
                                  float* base) {                                                   \
      Own::compose(run, f, table, base);                                                           \
    }                                                                                              \
    attribute static void decompose(const SlotRun& run, const Factors<const float>& f,             \
                                    const float* sum, const Factors<float>& by) {                  \
      Own::decompose(run, f, sum, by);                                                             \
    }                                                                                              \
    attribute static float squares(const float* values, Index count) {                             \
      return Own::squares(values, count);                                                          \
    }                                                                                              \
    attribute static void descend(const Descent& step, const float* gradient, float* mean,         \
                                  float* values) {                                                 \
      Own::descend(step, gradient, mean, values);                                                  \
    }                                                                                              \
    attribute static void blend(const float* values, float share, Index count, float* average) {   \
      Own::blend(values, share, count, average);                                                   \
    }                                                                                              \
    static constexpr LookupKernels kAll{look_up, hand_back, compose, decompose,                    \
                                        squares, descend,   blend};                                \
  };                                                                                               \
  constexpr Kernels kKernels{#path,                                                                \
                             multiply,                                                             \
                             distances,                                                            \
                             weigh,                                                                \
                             weigh_and_add,                                                        \
                             add_products,                                                         \
                             nearest,                                                              \
                             least,                                                                \
                             add_and_dot,                                                          \
                             logistic_contest,                                                     \
                             bend,                                                                 \
                             add_ramps,                                                            \
                             shares,                                                               \
                             log_loss,                                                             \
                             add_gathered,                                                         \
                             add_scattered,                                                        \
                             Lookups<16>::kAll,                                                    \
                             Lookups<32>::kAll};                                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace lvq {
namespace {

LVQ_PATH(vector128, 2, )
#ifdef LVQ_AVX2
LVQ_PATH(avx2, 4, __attribute__((target("avx2,fma"))))
#endif
#ifdef LVQ_AVX512
// Without avx512vl, clang 20 crashes where evex512 is off.
LVQ_PATH(avx512, 8, __attribute__((target("avx512f,avx512vl,fma"))))
#endif

std::vector<const Kernels*> supported() {
  std::vector<const Kernels*> paths;
#ifdef LVQ_AVX512
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl")) {
    paths.push_back(&avx512::kKernels);
  }
#endif
#ifdef LVQ_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    paths.push_back(&avx2::kKernels);
  }
#endif
  paths.push_back(&vector128::kKernels);
  return paths;
}

const Kernels*& current() {
  static const Kernels* path = supported().front();
  return path;
}

}  // namespace

const Kernels& kernels() { return *current(); }

std::vector<std::string> kernel_names() {
  std::vector<std::string> names;
  for (const Kernels* path : supported()) names.emplace_back(path->name);
  return names;
}

void use_kernels(const std::string& name) {
  for (const Kernels* path : supported()) {
    if (name == path->name) {
      current() = path;
      return;
    }
  }
  throw std::invalid_argument("this CPU has no kernel path called " + name);
}

}  // namespace lvq
