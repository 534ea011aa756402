#ifndef LVQ_KERNELS_BLOCK_H
#define LVQ_KERNELS_BLOCK_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace lvq {

using Index = std::ptrdiff_t;

// The widest register tile, in doubles. Kernels have no ragged edge along a line.
constexpr Index kLaneStep = 32;

// An odd multiple of the step, so that the lines of a block fall in different cache sets.
constexpr Index kBlockRows = 7 * kLaneStep;

constexpr Index divide_up(Index value, Index step) { return (value + step - 1) / step; }
constexpr Index round_up(Index value, Index step) { return divide_up(value, step) * step; }

// A few rows of data, one row a lane and one variable a line. Every line is 64-byte aligned.
// Lanes past count() hold leftovers, which callers give a weight of zero.
class Block {
 public:
  Block(Index lines, Index capacity)
      : lines_(lines),
        count_(capacity),
        stride_(round_up(capacity, kLaneStep)),
        storage_(static_cast<std::size_t>(lines * stride_) + kAlignment / sizeof(double)) {
    const auto past = reinterpret_cast<std::uintptr_t>(storage_.data()) % kAlignment;
    data_ = storage_.data() + (kAlignment - past) % kAlignment / sizeof(double);
  }
  Block() : Block(0, 0) {}
  Block(Block&&) = default;
  Block& operator=(Block&&) = default;

  Index lines() const { return lines_; }
  Index count() const { return count_; }
  Index lanes() const { return round_up(count_, kLaneStep); }
  Index stride() const { return stride_; }
  double* line(Index j) { return data_ + j * stride_; }
  const double* line(Index j) const { return data_ + j * stride_; }

  // Reuses the storage for a shape no larger than the first.
  void reshape(Index lines, Index count) {
    lines_ = lines;
    count_ = count;
  }

  // Some of the lines, in the same storage.
  Block slice(Index first, Index lines) const {
    return {data_ + first * stride_, lines, count_, stride_};
  }

  void clear() {
    for (Index j = 0; j < lines_; ++j) std::fill_n(line(j), lanes(), 0.0);
  }

 private:
  Block(double* data, Index lines, Index count, Index stride)
      : lines_(lines), count_(count), stride_(stride), data_(data) {}

  static constexpr std::size_t kAlignment = 64;
  Index lines_;
  Index count_;
  Index stride_;
  std::vector<double> storage_;
  double* data_;
};

}  // namespace lvq

#endif
