// One core's multiply-add peak: independent chains in registers, with no loads.
#include <Rcpp.h>

#include <chrono>

template <class Vector>
static inline __attribute__((always_inline)) double chains(double factor) {
  constexpr long kSteps = 50000000;
  Vector sums[12];
  for (int i = 0; i < 12; ++i) sums[i] = Vector{} + static_cast<double>(i);
  const auto began = std::chrono::steady_clock::now();
  for (long step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
    for (int i = 0; i < 12; ++i) sums[i] = sums[i] * factor + factor;
  }
  Vector total{};
#pragma GCC unroll 12
  for (int i = 0; i < 12; ++i) total += sums[i];
  volatile double kept = total[0] + total[1];
  static_cast<void>(kept);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
  return 2.0 * 12 * kSteps * sizeof(Vector) / sizeof(double) / took.count();
}

using Two = double __attribute__((vector_size(16)));

#ifdef __x86_64__
using Four = double __attribute__((vector_size(32)));
using Eight = double __attribute__((vector_size(64)));
__attribute__((target("avx2,fma"))) double avx2(double factor) { return chains<Four>(factor); }
__attribute__((target("avx512f"))) double avx512(double factor) { return chains<Eight>(factor); }
#endif

// [[Rcpp::export]]
double peak_flops(const std::string& path, double factor = 0.5) {
#ifdef __x86_64__
  if (path == "avx512") return avx512(factor);
  if (path == "avx2") return avx2(factor);
#endif
  return chains<Two>(factor);
}
