#ifndef LVQ_SOLVERS_SHUFFLE_H
#define LVQ_SOLVERS_SHUFFLE_H

#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

#include "../kernels/block.h"

namespace lvq {

// Random orders that are the same on every platform. The standard fixes the engine's output, but
// not what std::shuffle makes of it.
class Shuffler {
 public:
  Shuffler(Index size, unsigned seed) : order_(size), engine_(seed) {
    std::iota(order_.begin(), order_.end(), 0);
  }

  const std::vector<int>& next() {
    shuffle(order_);
    return order_;
  }

  void shuffle(std::vector<int>& values) {
    for (std::uint64_t left = values.size(); left > 1; --left) {
      std::swap(values[left - 1], values[(engine_() * left) >> 32U]);
    }
  }

  // With mean 0 and variance 1.
  double noise() { return (static_cast<double>(engine_()) / 0x1p31 - 1) * std::sqrt(3.0); }

 private:
  std::vector<int> order_;
  std::mt19937 engine_;
};

}  // namespace lvq

#endif
