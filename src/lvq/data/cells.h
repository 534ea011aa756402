// Sparse columns, held row by row as their cells that are not zero.
#ifndef LVQ_DATA_CELLS_H
#define LVQ_DATA_CELLS_H

#include <algorithm>
#include <limits>
#include <vector>

#include "../kernels/block.h"

namespace lvq {

// A view of the caller's sparse matrix, or of a factor, whose rows have one cell each.
struct SparseArray {
  const int* starts;   // the cells of row i are in [starts[i], starts[i + 1])
  const int* columns;  // rising within a row, and counted from 0
  const double* values;
  const int* lacking;       // null, or for each row whether all its values are missing
  std::vector<int> places;  // for each of its columns, that of the table, or -1

  bool lacks(Index row) const { return lacking != nullptr && lacking[row] != 0; }

  double at(Index row, int column) const {
    if (lacks(row)) return std::numeric_limits<double>::quiet_NaN();
    const int* end = columns + starts[row + 1];
    const int* found = std::lower_bound(columns + starts[row], end, column);
    return found < end && *found == column ? values[found - columns] : 0;
  }

  // Calls visit(the table's column, value) for the row's cells.
  template <class Visit>
  void each_cell(Index row, Visit visit) const {
    for (int cell = starts[row]; cell < starts[row + 1]; ++cell) {
      if (places[columns[cell]] >= 0) visit(places[columns[cell]], values[cell]);
    }
  }
};

// Cells in the same form, which the core has gathered itself.
struct Cells {
  std::vector<int> starts{0};
  std::vector<int> columns;
  std::vector<double> values;

  Index rows() const { return static_cast<Index>(starts.size()) - 1; }

  void clear() {
    starts.resize(1);
    columns.clear();
    values.clear();
  }

  void add(int column, double value) {
    columns.push_back(column);
    values.push_back(value);
  }

  void end_row() { starts.push_back(static_cast<int>(columns.size())); }
};

}  // namespace lvq

#endif
