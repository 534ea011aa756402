#ifndef LVQ_BASE_SHARES_H
#define LVQ_BASE_SHARES_H

#include "host.h"

namespace lvq {

// Cuts a sum over blocks into runs, to be summed apart and then in order. The runs depend on the
// number of blocks alone, so the number of threads cannot change a bit of the result.
class Shares {
 public:
  // A power of two of them, which divides evenly among threads, of at least `least` blocks each.
  explicit Shares(Index blocks, Index least = 8) : blocks_(blocks) {
    while (size_ < 32 && 2 * size_ * least <= blocks) size_ *= 2;
  }

  Index size() const { return size_; }
  Index first(Index share) const { return blocks_ * share / size_; }
  Index members(const Host& host) const { return Team(host, size_).size(); }

  // Calls add(block, share, member) for every block, in order within each share.
  template <class Add>
  void each_block(const Host& host, Add add) const {
    Team team(host, size_);
    team.run([&](Index share, Index member) {
      for (Index block = first(share); block < first(share + 1); ++block) {
        team.checkpoint(member);
        add(block, share, member);
      }
    });
  }

 private:
  Index blocks_;
  Index size_ = 1;
};

}  // namespace lvq

#endif
