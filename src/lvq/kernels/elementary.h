// The exponential and the logarithm on whole registers, to about 1e-15. They work in place, because
// returning a wide register from a function without a target would change the ABI.
#ifndef LVQ_KERNELS_ELEMENTARY_H
#define LVQ_KERNELS_ELEMENTARY_H

#include "tiles.h"

namespace lvq::tiles {

template <int W>
struct Elementary {
  using Vector = typename Register<W>::Type;
  using Bits = typename Register<W>::Bits;
  static constexpr double kLog2High = 0x1.62e42fee00000p-1;
  static constexpr double kLog2Low = 0x1.a39ef35793c76p-33;

  // For x <= 0. Below -600 it gives exp(-600), so that no share is ever quite 0.
  LVQ_INLINE void to_exp(Vector& x) {
    constexpr double kRounder = 0x1.8p52;  // adding it leaves a whole number in the lowest bits
    x = x < -600.0 ? Vector{} - 600.0 : x;
    const Vector rounded = x * (1 / (kLog2High + kLog2Low)) + kRounder;
    const Vector halvings = rounded - kRounder;
    const Vector rest = x - halvings * kLog2High - halvings * kLog2Low;
    // The even and the odd terms apart, so that neither waits for the other.
    const Vector square = rest * rest;
    Vector even{};
    Vector odd{};
    double factorial = 6227020800;  // of 13
    LVQ_UNROLL for (int n = 13; n > 0; n -= 2) {
      odd = 1 / factorial + odd * square;
      factorial /= n;
      even = 1 / factorial + even * square;
      factorial /= std::max(n - 1, 1);
    }
    const Vector series = even + odd * rest;
    x = series * reinterpret_cast<Vector>((reinterpret_cast<Bits>(rounded) + 1023U) << 52U);
  }

  // For positive x. With x = 2^e m and m near 1, log m = 2 atanh((m - 1) / (m + 1)).
  LVQ_INLINE void to_log(Vector& x) {
    constexpr std::uint64_t kOne = 0x3ff0000000000000;
    constexpr std::uint64_t kRootHalf = 0x3fe6a09e667f3bcd;
    constexpr std::uint64_t kTwoTo52 = 0x4330000000000000;
    const auto bits = reinterpret_cast<Bits>(x);
    const Bits biased = (bits + (kOne - kRootHalf)) >> 52U;
    const Vector exponent = reinterpret_cast<Vector>(biased | kTwoTo52) - (0x1p52 + 1023);
    const auto mantissa = reinterpret_cast<Vector>(bits - (biased << 52U) + kOne);
    const Vector s = (mantissa - 1.0) / (mantissa + 1.0);
    Vector series{};
    _Pragma("GCC unroll 10") for (int n = 19; n > 0; n -= 2) series = 2.0 / n + series * (s * s);
    // The last term carries a NaN or an infinity through, which the bits alone would lose.
    x = exponent * (kLog2High + kLog2Low) + s * series + 0.0 * x;
  }
};

}  // namespace lvq::tiles

#endif
