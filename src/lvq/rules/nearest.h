// Finding the nearest prototypes of a row, or of every row of a block.
#ifndef LVQ_RULES_NEAREST_H
#define LVQ_RULES_NEAREST_H

#include <limits>
#include <utility>
#include <vector>

#include "../kernels/kernels.h"

namespace lvq {

struct Neighbour {
  int prototype = -1;
  double distance = std::numeric_limits<double>::infinity();

  bool found() const { return prototype >= 0; }

  // Ties go to the earlier prototype.
  bool operator<(const Neighbour& other) const {
    return distance < other.distance || (distance == other.distance && prototype < other.prototype);
  }
};

// One row's squared distance to each prototype.
struct Distances {
  const double* data;
  Index stride;

  double operator[](Index k) const { return data[k * stride]; }

  // The nearest of `best` and the prototypes in [begin, end).
  Neighbour nearest(int begin, int end, Neighbour best = {}) const {
    for (int k = begin; k < end; ++k) {
      const double distance = (*this)[k];
      // A mask, because a branch here is mispredicted a few times a row.
      const int nearer = -static_cast<int>(distance < best.distance);
      best.prototype ^= (best.prototype ^ k) & nearer;
      best.distance = distance < best.distance ? distance : best.distance;
    }
    return best;
  }

  // The nearest of all `count`. Four running minima and a scan beat one chain of comparisons.
  Neighbour winner(int count) const {
    Neighbour best = nearest(count - count % 4, count);
    double least[4] = {best.distance, best.distance, best.distance, best.distance};
    for (int k = 0; k + 4 <= count; k += 4) {
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) least[i] = std::min(least[i], (*this)[k + i]);
    }
    best.distance = std::min(std::min(least[0], least[1]), std::min(least[2], least[3]));
    if (best.distance == Neighbour().distance) return {};
    best.prototype = 0;
    while ((*this)[best.prototype] != best.distance) ++best.prototype;
    return best;
  }
};

inline Distances lane_of(const Block& distances, Index lane) {
  return {distances.line(0) + lane, distances.stride()};
}

// Which prototypes belong to which class. A class is its rank, and may have no prototype.
class Classes {
 public:
  // `labels` holds each prototype's class, in rising order.
  Classes(std::vector<int> labels, int count) : labels_(std::move(labels)) {
    for (int c = 0; c <= count; ++c) {
      const auto first = std::lower_bound(labels_.begin(), labels_.end(), c);
      starts_.push_back(static_cast<int>(first - labels_.begin()));
    }
  }

  int count() const { return static_cast<int>(starts_.size()) - 1; }
  int prototypes() const { return starts_.back(); }
  int of(int prototype) const { return labels_[prototype]; }
  const int* labels() const { return labels_.data(); }
  int begin(int c) const { return starts_[c]; }
  int end(int c) const { return starts_[c + 1]; }

  Neighbour nearest_in(Distances d, int c) const { return d.nearest(begin(c), end(c)); }
  Neighbour nearest_outside(Distances d, int c) const {
    return d.nearest(end(c), prototypes(), d.nearest(0, begin(c)));
  }

 private:
  std::vector<int> labels_;
  std::vector<int> starts_;
};

// Classes::nearest_in() and nearest_outside() for a whole block, on the vector kernels.
class BlockNearest {
 public:
  void search(const Block& distances, const Classes& classes, const int* labels) {
    if (found_.stride() < distances.count()) found_ = Block(5, distances.count());
    std::copy_n(labels, distances.count(), found_.line(4));
    kernels().nearest(distances, classes.labels(), found_.line(4), found_);
  }

  Neighbour inside(Index lane) const { return at(0, lane); }
  Neighbour outside(Index lane) const { return at(2, lane); }

 private:
  Neighbour at(Index line, Index lane) const {
    return {static_cast<int>(found_.line(line + 1)[lane]), found_.line(line)[lane]};
  }

  Block found_;  // the kernel's four lines, and the labels
};

}  // namespace lvq

#endif
