// Where a pass gets its rows.
#ifndef LVQ_DATA_BLOCKS_H
#define LVQ_DATA_BLOCKS_H

#include <vector>

#include "sample.h"

namespace lvq {

// A block, whose rows begin at `first` among the targets.
struct LabelledBlock {
  const Block& x;
  Targets targets;
  Index first;
};

class Blocks {
 public:
  virtual ~Blocks() = default;

  virtual Index size() const = 0;
  virtual Index block_rows() const = 0;

  // Each thread reads with a reader of its own. A block lasts until that reader's next.
  virtual void add_reader() = 0;
  virtual LabelledBlock read(Index number, Index reader) = 0;
};

// Those of a table in memory.
class TableBlocks : public Blocks {
 public:
  TableBlocks(const Sample& sample, const Targets& targets) : sample_(sample), targets_(targets) {}

  Index size() const override { return sample_.size(); }
  Index block_rows() const override { return sample_.block_rows(); }
  void add_reader() override { cursors_.push_back(sample_.cursor()); }

  LabelledBlock read(Index number, Index reader) override {
    return {sample_.block(number, cursors_[reader]), targets_, number * block_rows()};
  }

 private:
  const Sample& sample_;
  Targets targets_;
  std::vector<Sample::Cursor> cursors_;
};

}  // namespace lvq

#endif
