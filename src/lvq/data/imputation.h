#ifndef LVQ_DATA_IMPUTATION_H
#define LVQ_DATA_IMPUTATION_H

#include <cmath>
#include <map>
#include <vector>

#include "../base/algebra.h"
#include "../base/host.h"

namespace lvq {

// Replaces each NaN by its mean given the rest of its row, for centred rows with covariance
// L L' + noise I. `factors` is L': one column a variable.
inline void impute(MatrixOut rows, const Matrix& factors, double noise, const Host& host) {
  Matrix complete = factors * factors.transpose();
  complete.diagonal().array() += noise;
  std::vector<Index> missing;
  // Most rows that lack values lack them in the same few places.
  constexpr std::size_t kPatterns = 1000;
  std::map<std::vector<Index>, Eigen::LLT<Matrix>> known;
  for (Index i = 0; i < rows.rows(); ++i) {
    if (i % kBlockRows == 0) host.poll();
    missing.clear();
    for (Index j = 0; j < rows.cols(); ++j) {
      if (std::isnan(rows(i, j))) missing.push_back(j);
    }
    if (missing.empty()) continue;
    if (known.size() == kPatterns) known.clear();
    const auto [pattern, is_new] = known.try_emplace(missing);
    if (is_new) {
      Matrix precision = complete;
      for (const Index j : missing)
        precision.noalias() -= factors.col(j) * factors.col(j).transpose();
      pattern->second.compute(precision);
    }
    for (const Index j : missing) rows(i, j) = 0;
    const Vector observed = rows.row(i).transpose();
    const Vector scores = pattern->second.solve(factors * observed);
    for (const Index j : missing) rows(i, j) = factors.col(j).dot(scores);
  }
}

}  // namespace lvq

#endif
