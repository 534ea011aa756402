// A chunk of a large table as one run of doubles, in memory or in a file, that a pass reads
// straight into blocks. A block has its lines, and then a line each of labels and weights, and its
// soft targets.
#ifndef LVQ_DATA_PACKED_H
#define LVQ_DATA_PACKED_H

#include <deque>
#include <fstream>
#include <stdexcept>
#include <string>
#include <utility>

#include "blocks.h"

namespace lvq {

struct Packing {
  Index rows;
  Index inputs;
  Index soft;  // the number of classes if the targets are soft, and otherwise 0

  Index blocks() const { return divide_up(rows, kBlockRows); }
  Index block_rows() const { return std::min(rows, kBlockRows); }
  Index stride() const { return round_up(block_rows(), kLaneStep); }
  Index lines() const { return inputs + 2 + soft; }
  Index block_size() const { return lines() * stride(); }
};

// `out` must be zero, and have room for all the blocks.
inline void pack(const Table& table, const Matrix& basis, const Targets& targets,
                 const Packing& packing, const Host& host, double* out) {
  each_rotated_block(table, basis, kBlockRows, host, [&](Index first, const Block& x) {
    double* start = out + first / kBlockRows * packing.block_size();
    const auto line = [&](Index j) { return start + j * packing.stride(); };
    for (Index j = 0; j < x.lines(); ++j) std::copy_n(x.line(j), x.count(), line(j));
    std::copy_n(targets.labels.data() + first, x.count(), line(x.lines()));
    std::copy_n(targets.weights.data() + first, x.count(), line(x.lines() + 1));
    std::copy_n(targets.soft.data() + first * packing.soft, x.count() * packing.soft,
                line(x.lines() + 2));
  });
}

class PackedBlocks : public Blocks {
 public:
  // From `memory`, or if that is null from the file at `path`.
  PackedBlocks(const Packing& packing, const double* memory, std::string path, int classes)
      : packing_(packing), memory_(memory), path_(std::move(path)), classes_(classes) {}

  Index size() const override { return packing_.blocks(); }
  Index block_rows() const override { return packing_.block_rows(); }

  void add_reader() override {
    readers_.push_back({Block(packing_.lines(), block_rows()), Eigen::VectorXi(block_rows()), {}});
    if (memory_ == nullptr) readers_.back().file.open(path_, std::ios::binary);
  }

  LabelledBlock read(Index number, Index reader) override {
    Reader& own = readers_[reader];
    load(number, own);
    const Index count = std::min(kBlockRows, packing_.rows - number * kBlockRows);
    const Index inputs = packing_.inputs;
    const Eigen::Map<const Eigen::ArrayXd> labels(own.x.line(inputs), count);
    if (!(labels >= 0 && labels < classes_).all()) throw std::runtime_error("its file is damaged");
    own.labels.head(count) = labels.cast<int>();
    own.x.reshape(inputs, count);
    const Targets targets({own.labels.data(), count}, {own.x.line(inputs + 1), count},
                          {own.x.line(inputs + 2), packing_.soft, count});
    return {own.x, targets, 0};
  }

 private:
  struct Reader {
    Block x;
    Eigen::VectorXi labels;
    std::ifstream file;
  };

  void load(Index number, Reader& own) const {
    const Index size = packing_.block_size();
    if (memory_ != nullptr) {
      std::copy_n(memory_ + number * size, size, own.x.line(0));
      return;
    }
    const Index bytes = size * Index{sizeof(double)};
    own.file.seekg(number * bytes);
    if (!own.file.read(reinterpret_cast<char*>(own.x.line(0)), bytes)) {
      throw std::runtime_error("its temporary file is gone or cut short");
    }
  }

  Packing packing_;
  const double* memory_;
  std::string path_;
  int classes_;
  std::deque<Reader> readers_;
};

}  // namespace lvq

#endif
