// The kernels of the likelihood rule. vignette("methods") has the equations.
#ifndef LVQ_KERNELS_LIKELIHOOD_H
#define LVQ_KERNELS_LIKELIHOOD_H

#include "elementary.h"

namespace lvq::tiles {

template <int W>
struct Likelihood {
  using Vector = typename Register<W>::Type;
  using Math = Elementary<W>;
  static constexpr double kTiny = 1e-300;  // keeps a logarithm and a quotient finite

  LVQ_INLINE Vector& at(Block& block, Index line, Index lane) {
    return *Tiles<W>::vectors(block.line(line) + lane);
  }
  LVQ_INLINE const Vector& at(const Block& block, Index line, Index lane) {
    return *Tiles<W>::vectors(block.line(line) + lane);
  }

  LVQ_INLINE void shares(const Block& distances, const Mixture& mixture, MixtureBlocks& out) {
    int squarings = 0;
    while (squarings < 6 && (1 << squarings) < mixture.nu) ++squarings;
    for (Index lane = 0; lane < distances.count(); lane += W) {
      if (mixture.nu == 1 << squarings) {
        by_squaring(distances, mixture, squarings, lane, out);
      } else {
        by_logarithms(distances, mixture, lane, out);
      }
      normalise(mixture, lane, out);
    }
  }

  // Where nu is a power of two, a share needs no exponential. It is taken relative to that at the
  // least distance, so that they cannot all underflow.
  LVQ_INLINE void by_squaring(const Block& d, const Mixture& mixture, int squarings, Index lane,
                              MixtureBlocks& out) {
    Vector least = at(d, 0, lane);
    for (Index k = 1; k < d.lines(); ++k) least = at(d, k, lane) < least ? at(d, k, lane) : least;
    const Vector unit = 1.0 + least * (1 / mixture.nu);
    for (Index k = 0; k < d.lines(); ++k) {
      const Vector damping = mixture.nu / (mixture.nu + at(d, k, lane));
      Vector power = damping * unit;
      for (int i = 0; i < squarings; ++i) power *= power;
      at(out.damping, k, lane) = damping;
      at(out.shares, k, lane) = mixture.priors[k] * power;
    }
  }

  LVQ_INLINE void by_logarithms(const Block& d, const Mixture& mixture, Index lane,
                                MixtureBlocks& out) {
    Vector largest = Vector{} - __builtin_inf();
    for (Index k = 0; k < d.lines(); ++k) {
      Vector score = at(d, k, lane);
      at(out.damping, k, lane) = Vector{} + 1.0;
      if (mixture.nu < __builtin_inf()) {
        score = 1.0 + score * (1 / mixture.nu);
        at(out.damping, k, lane) = 1.0 / score;
        Math::to_log(score);
        score *= mixture.nu;
      }
      score = mixture.offsets[k] - score;
      at(out.shares, k, lane) = score;
      largest = score > largest ? score : largest;
    }
    for (Index k = 0; k < d.lines(); ++k) {
      at(out.shares, k, lane) -= largest;
      Math::to_exp(at(out.shares, k, lane));
    }
  }

  LVQ_INLINE void normalise(const Mixture& mixture, Index lane, MixtureBlocks& out) {
    Vector total{};
    for (int c = 0; c < mixture.classes; ++c) {
      Vector sum{};
      for (int k = mixture.starts[c]; k < mixture.starts[c + 1]; ++k)
        sum += at(out.shares, k, lane);
      at(out.classes, c, lane) = sum;
      total += sum;
    }
    const Vector inverse = 1.0 / total;
    for (int c = 0; c < mixture.classes; ++c) at(out.classes, c, lane) *= inverse;
    for (Index k = 0; k < out.shares.lines(); ++k) at(out.shares, k, lane) *= inverse;
  }

  LVQ_INLINE double log_loss(const Mixture& mixture, Block& targets, MixtureBlocks& blocks) {
    Vector cost{};
    for (Index lane = 0; lane < targets.count(); lane += W) {
      Vector mass{};
      if (mixture.ordinal) {
        over_cuts(mixture, lane, targets, blocks, cost, mass);
      } else if (!mixture.soft) {
        own_class(mixture, lane, targets, blocks, cost, mass);
      } else {
        for (int c = 0; c < mixture.classes; ++c) {
          add_term(at(blocks.classes, c, lane), at(targets, c, lane), cost, mass);
        }
      }
      for (int c = 0; c < mixture.classes; ++c) {
        const Vector excess = mass - at(targets, c, lane);
        for (int k = mixture.starts[c]; k < mixture.starts[c + 1]; ++k) {
          const Vector slope = at(blocks.shares, k, lane) * excess;
          at(blocks.shares, k, lane) = slope;
          at(blocks.damping, k, lane) *= -slope;
        }
      }
    }
    return Tiles<W>::total(cost);
  }

  // Adds -target log(chance), and leaves in `target` minus its derivative by the chance.
  LVQ_INLINE void add_term(const Vector& chance, Vector& target, Vector& cost, Vector& mass) {
    Vector logarithm = chance + kTiny;
    mass += target;
    const Vector ratio = target / logarithm;
    Math::to_log(logarithm);
    cost -= target * logarithm;
    target = ratio;
  }

  // A row with one class has one term.
  LVQ_INLINE void own_class(const Mixture& mixture, Index lane, Block& targets,
                            const MixtureBlocks& blocks, Vector& cost, Vector& mass) {
    Vector chance = Vector{} + 1.0;
    Vector target{};
    for (int c = 0; c < mixture.classes; ++c) {
      chance = at(targets, c, lane) > 0.0 ? at(blocks.classes, c, lane) : chance;
      target += at(targets, c, lane);
    }
    add_term(chance, target, cost, mass);
    for (int c = 0; c < mixture.classes; ++c) {
      at(targets, c, lane) = at(targets, c, lane) > 0.0 ? target : Vector{};
    }
  }

  // Each side of a cut is summed from its own end, since 1 - F would cancel.
  LVQ_INLINE void over_cuts(const Mixture& mixture, Index lane, Block& targets,
                            MixtureBlocks& blocks, Vector& cost, Vector& mass) {
    Vector chance{};
    Vector target{};
    for (int c = mixture.classes - 1; c >= 0; --c) {
      Vector above = target;
      if (divides(mixture, c)) add_term(chance, above, cost, mass);
      at(blocks.cuts, c, lane) = divides(mixture, c) ? above : Vector{};
      chance += at(blocks.classes, c, lane);
      target += at(targets, c, lane);
    }
    Vector from_above{};
    chance = target = Vector{};
    for (int c = 0; c < mixture.classes; ++c) {
      chance += at(blocks.classes, c, lane);
      target += at(targets, c, lane);
      at(targets, c, lane) = from_above;
      from_above += at(blocks.cuts, c, lane);
      if (!divides(mixture, c)) continue;
      at(blocks.cuts, c, lane) = target;
      add_term(chance, at(blocks.cuts, c, lane), cost, mass);
    }
    Vector from_below{};
    for (int c = mixture.classes - 1; c >= 0; --c) {
      from_below += at(blocks.cuts, c, lane);
      at(targets, c, lane) += from_below;
    }
  }

  // Whether the cut after class c has prototypes on both sides.
  LVQ_INLINE bool divides(const Mixture& mixture, int c) {
    return mixture.starts[c + 1] > 0 && mixture.starts[c + 1] < mixture.starts[mixture.classes];
  }
};

}  // namespace lvq::tiles

#endif
