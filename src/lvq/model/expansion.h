// The distances of a model with a diagonal and directions, multiplied out so that a zero in a row
// costs nothing. With Lambda = D^2 + L'L,
//
//   d(x, w) = -2 x . Lambda w  +  |L x|^2  +  (x o x) . D^2  +  w . Lambda w.
//
// So a row is needed only through its products with some lines of coefficients: first -2 Lambda w
// for each prototype, then each metric's L, and then, for the squares of the row, each D^2.
#ifndef LVQ_MODEL_EXPANSION_H
#define LVQ_MODEL_EXPANSION_H

#include "../data/mixed.h"
#include "model.h"

namespace lvq {

// Room for one thread.
struct ExpandedBlocks {
  Block products;  // one line a line of coefficients
  Block squares;   // of the dense lines
  Block weighed;   // those times each D^2
  Block distances;
};

class Expansion {
 public:
  Expansion(const Model& model, const MixedTable& table)
      : model_(model),
        table_(table),
        rank_(model.metric_rows() - 1),
        coefficients_(Matrix::Zero(round_up(lines(), kWidestRegister), model.inputs())),
        constants_(model.size()) {
    follow_model();
  }

  Index rank() const { return rank_; }
  Index directions_at(Index g) const { return model_.size() + g * rank_; }
  Index squares_at(Index g) const { return directions_at(model_.metrics()) + g; }
  Index lines() const { return squares_at(model_.metrics()); }
  CellLines cell_lines() const {
    return {coefficients_.rows(), squares_at(0), coefficients_.size() > kCached};
  }

  // The prototypes, shifted as the table's rows are.
  const Matrix& points() const { return points_; }

  // The coefficients of the dense lines, and of their squares.
  const Matrix& dense_linear() const { return dense_linear_; }
  const Matrix& dense_squared() const { return dense_squared_; }

  ExpandedBlocks new_blocks() const {
    const Index rows = table_.block_rows();
    return {{lines(), rows},
            {dense_linear_.cols(), rows},
            {model_.metrics(), rows},
            {model_.size(), rows}};
  }

  // Must follow any change of the model.
  void follow_model() {
    points_ = model_.prototypes.colwise() + table_.shifts();
    for (Index g = 0; g < model_.metrics(); ++g) expand(g);
    const std::vector<int>& columns = table_.dense_columns();
    dense_linear_.resize(squares_at(0), static_cast<Index>(columns.size()));
    dense_squared_.resize(model_.metrics(), dense_linear_.cols());
    for (Index line = 0; line < dense_linear_.cols(); ++line) {
      dense_linear_.col(line) = coefficients_.col(columns[line]).head(squares_at(0));
      dense_squared_.col(line) =
          coefficients_.col(columns[line]).segment(squares_at(0), model_.metrics());
    }
  }

  // `x` holds the dense lines, bent.
  void distances(const Block& x, const Cells& cells, ExpandedBlocks& out) const {
    multiply(x, cells, out);
    out.distances.reshape(model_.size(), x.count());
    const auto products = view(out.products);
    for (Index g = 0; g < model_.metrics(); ++g) {
      auto length = view(out.weighed).col(g);
      length = products.col(squares_at(g));
      Block sum_of_squares = out.weighed.slice(g, 1);
      for (Index i = 0; i < rank_; ++i) {
        const Block direction = out.products.slice(directions_at(g) + i, 1);
        kernels().weigh_and_add(direction.line(0), direction, 1, sum_of_squares);
      }
      const Group& group = model_.groups[g];
      for (Index k = group.first; k < group.first + group.count; ++k) {
        // Rounding may leave a row at its prototype just below zero. A NaN must stay one.
        const auto sum = (length + products.col(k)).array() + constants_[k];
        view(out.distances).col(k) = 0.5 * (sum + sum.abs());
      }
    }
  }

  static CellRows rows_in(const Cells& cells) {
    return {cells.starts.data(), cells.columns.data(), cells.values.data()};
  }

 private:
  static constexpr Index kCached = 50000;

  void expand(Index g) {
    const Group& group = model_.groups[g];
    images_.resize(model_.outputs(), group.count);
    slopes_.resize(model_.inputs(), group.count);
    group.metric->map(points_.middleCols(group.first, group.count), images_);
    group.metric->map_back(images_, slopes_);
    constants_.segment(group.first, group.count) = images_.colwise().squaredNorm();
    coefficients_.middleRows(group.first, group.count) = -2 * slopes_.transpose();
    coefficients_.middleRows(directions_at(g), rank_) = model_.omega(g).bottomRows(rank_);
    coefficients_.row(squares_at(g)) = model_.omega(g).row(0).cwiseAbs2();
  }

  void multiply(const Block& x, const Cells& cells, ExpandedBlocks& out) const {
    out.squares.reshape(x.lines(), x.count());
    for (Index j = 0; j < x.lines(); ++j) {
      Block square = out.squares.slice(j, 1);
      kernels().weigh(x.line(j), x.slice(j, 1), square);
    }
    kernels().multiply(rows_of(dense_linear_), x, Shape::full, out.products);
    kernels().multiply(rows_of(dense_squared_), out.squares, Shape::full, out.weighed);
    out.products.reshape(lines(), x.count());
    view(out.products).rightCols(model_.metrics()) = view(out.weighed);
    if (cells.values.empty()) return;
    kernels().add_gathered(rows_in(cells), cell_lines(), coefficients_.data(), out.products);
  }

  const Model& model_;
  const MixedTable& table_;
  Index rank_;
  Matrix coefficients_;  // one row a line, and one column a variable
  Vector constants_;
  Matrix points_, images_, slopes_, dense_linear_, dense_squared_;
};

}  // namespace lvq

#endif
