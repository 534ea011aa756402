// Finding the nearest prototypes of a row, or of every row of a block.
#ifndef LVQ_BASE_NEAREST_H
#define LVQ_BASE_NEAREST_H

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

  // The nearest of all `count`.
  Neighbour winner(int count) const {
    if (stride != 1) return nearest(0, count);
    const int k = kernels().least(data, count);
    return k < 0 ? Neighbour() : Neighbour{k, data[k]};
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
  const int* starts() const { return starts_.data(); }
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

// The searches of Distances and Classes for a whole block, on the vector kernels.
class BlockNearest {
 public:
  // `line_classes` has a class for each prototype, and `labels` one for each row.
  void search(const Block& distances, const int* line_classes, const int* labels) {
    if (found_.stride() < distances.count()) found_ = Block(5, distances.count());
    std::copy_n(labels, distances.count(), found_.line(4));
    kernels().nearest(distances, line_classes, found_.line(4), found_);
  }

  // For rows without labels, which have only a winner.
  void search(const Block& distances) {
    const std::vector<int> one_class(std::max(distances.lines(), distances.count()));
    search(distances, one_class.data(), one_class.data());
  }

  const Block& lines() const { return found_; }
  Neighbour inside(Index lane) const { return at(0, lane); }
  Neighbour outside(Index lane) const { return at(2, lane); }
  Neighbour winner(Index lane) const { return std::min(inside(lane), outside(lane)); }

 private:
  Neighbour at(Index line, Index lane) const {
    return {static_cast<int>(found_.line(line + 1)[lane]), found_.line(line)[lane]};
  }

  Block found_;  // the kernel's four lines, and the labels
};

}  // namespace lvq

#endif
