#ifndef LVQ_SOLVERS_SHUFFLE_H
#define LVQ_SOLVERS_SHUFFLE_H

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
    for (std::uint64_t left = order_.size(); left > 1; --left) {
      std::swap(order_[left - 1], order_[(engine_() * left) >> 32U]);
    }
    return order_;
  }

 private:
  std::vector<int> order_;
  std::mt19937 engine_;
};

}  // namespace lvq

#endif
