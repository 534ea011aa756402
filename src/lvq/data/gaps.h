#ifndef LVQ_DATA_GAPS_H
#define LVQ_DATA_GAPS_H

#include <cmath>
#include <vector>

#include "../algebra.h"
#include "../host.h"

namespace lvq {

// Replaces each NaN by its mean given the rest of its row, for centred rows with covariance
// L L' + noise I. `factors` is L': one column a variable.
inline void fill_gaps(MatrixOut rows, const Matrix& factors, double noise, const Host& host) {
  Matrix complete = factors * factors.transpose();
  complete.diagonal().array() += noise;
  std::vector<Index> gaps;
  for (Index i = 0; i < rows.rows(); ++i) {
    if (i % kBlockRows == 0) host.poll();
    gaps.clear();
    for (Index j = 0; j < rows.cols(); ++j) {
      if (std::isnan(rows(i, j))) gaps.push_back(j);
    }
    if (gaps.empty()) continue;
    Matrix precision = complete;
    for (const Index j : gaps) {
      rows(i, j) = 0;
      precision.noalias() -= factors.col(j) * factors.col(j).transpose();
    }
    const Vector observed = rows.row(i).transpose();
    const Vector scores = precision.llt().solve(factors * observed);
    for (const Index j : gaps) rows(i, j) = factors.col(j).dot(scores);
  }
}

}  // namespace lvq

#endif
