// Weighted summaries of a table.
#ifndef LVQ_DATA_MOMENTS_H
#define LVQ_DATA_MOMENTS_H

#include <cmath>
#include <limits>
#include <vector>

#include "sweeps.h"

namespace lvq {

struct ColumnSummary {
  double mean = std::numeric_limits<double>::quiet_NaN();
  double deviation = 0;  // 0 for a column that is constant to rounding, or has no values
  double weight = 0;
  Index count = 0;
  double nonzero = 0;  // the weight of the values that are not 0 as they are stored
};

// Over the observed values. Weights count as frequencies.
inline ColumnSummary summarise(const VectorIn& values, const VectorIn& weights) {
  const auto x = values.array();
  const auto w = weights.array();
  if (std::isnan(x.sum()) && x.isNaN().any()) {
    Index seen = 0;
    Vector kept(values.size());
    Vector kept_weights(values.size());
    for (Index i = 0; i < values.size(); ++i) {
      kept[seen] = values[i];
      kept_weights[seen] = weights[i];
      seen += std::isnan(values[i]) ? 0 : 1;
    }
    return summarise(kept.head(seen), kept_weights.head(seen));
  }
  if (values.size() == 0) return {};
  const double total = w.sum();
  const double mean = x[0] + ((x - x[0]) * w).sum() / total;
  const double reach = (x - mean).abs().maxCoeff();
  if (reach <= 4 * std::numeric_limits<double>::epsilon() * std::abs(mean))
    return {mean, 0, total, values.size()};
  // Dividing by the reach first keeps the squares of extreme units in range.
  const double squares = (((x - mean) * (1 / reach)).square() * w).sum();
  const double freedom = total - std::min(1.0, w.mean());
  return {mean, reach * std::sqrt(squares / freedom), total, values.size()};
}

// The same for the sparse columns, whose zeros are counted and not visited.
inline void summarise_sparse(const Table& table, const VectorIn& weights, const Host& host,
                             std::vector<ColumnSummary>& summaries) {
  const Table sparse = table.sparse_part();
  const ColumnSums found = column_sums(sparse, 2, host, [&](Index i, auto visit) {
    visit(0, weights[i]);
    visit(1, 1.0);
  });
  const Vector means = found.sums.col(0).cwiseQuotient(found.observed.col(0));
  Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(table.columns());
  Eigen::ArrayXd nonzero = squares;
  Eigen::ArrayXd cells = squares;
  const auto deviate = [&](Index j, double value) {
    return (value - table.center[j]) / table.scale[j] - means[j];
  };
  each_stored_value(sparse, host, [&](Index i, int j, double value) {
    if (value == 0 || std::isnan(value)) return;
    squares[j] += weights[i] * deviate(j, value) * deviate(j, value);
    nonzero[j] += weights[i];
    ++cells[j];
  });
  for (Index j = 0; j < table.columns(); ++j) {
    const double weight = found.observed(j, 0);
    const double count = found.observed(j, 1);
    if (table.sources[j] != nullptr || count == 0) continue;
    if (cells[j] < count) squares[j] += (weight - nonzero[j]) * deviate(j, 0) * deviate(j, 0);
    const double deviation = std::sqrt(squares[j] / (weight - std::min(1.0, weight / count)));
    const bool varies = cells[j] > 0 && count > 1 && deviation > 1e-12 * std::abs(deviate(j, 0));
    summaries[j] = {means[j], varies ? deviation : 0, weight, static_cast<Index>(count),
                    nonzero[j]};
  }
}

inline std::vector<ColumnSummary> summarise(const Table& table, const VectorIn& weights,
                                            const Host& host) {
  std::vector<ColumnSummary> summaries(table.columns());
  const std::vector<int> dense = table.dense_columns();
  Team team(host, static_cast<Index>(dense.size()));
  Matrix values(table.rows, team.size());
  team.run([&](Index task, Index member) {
    team.checkpoint(member);
    const int j = dense[task];
    table.read(j, 0, table.rows, values.col(member).data());
    summaries[j] = summarise(values.col(member), weights);
    const double zero = -table.center[j] * (1 / table.scale[j]);
    summaries[j].nonzero = ((values.col(member).array() - zero).abs() > 0).select(weights, 0).sum();
  });
  if (table.has_cells()) summarise_sparse(table, weights, host, summaries);
  return summaries;
}

// The weighted mean of x x'.
inline Matrix second_moment(const Table& table, const VectorIn& weights, const Host& host) {
  Matrix moment = table.sum(table.columns(), host, [&](Index first, const Block& x, Matrix& sum) {
    Block lane_weights(1, x.count());
    Block weighted(x.lines(), x.count());
    std::copy_n(weights.data() + first, x.count(), lane_weights.line(0));
    kernels().weigh(lane_weights.line(0), x, weighted);
    kernels().add_products(weighted, x, Shape::upper, sum.data());
  });
  mirror_upper(moment);
  return moment / weights.sum();
}

// One column a class; NaN for a class without rows.
inline Matrix class_means(const Table& table, const Targets& targets, Index classes,
                          const Host& host) {
  if (table.has_cells()) {
    const ColumnSums found = class_sums(table, targets, classes, host);
    return found.sums.cwiseQuotient(found.observed);
  }
  Matrix sums = table.sum(classes, host, [&](Index first, const Block& x, Matrix& sum) {
    for (Index i = 0; i < x.count(); ++i) {
      targets.each_class(first + i, [&](int c, double share) {
        sum.col(c) += share * targets.weights[first + i] * view(x).row(i).transpose();
      });
    }
  });
  Vector totals = Vector::Zero(classes);
  for (Index i = 0; i < table.rows; ++i) {
    targets.each_class(i, [&](int c, double share) { totals[c] += share * targets.weights[i]; });
  }
  for (Index c = 0; c < classes; ++c) sums.col(c) /= totals[c];
  return sums;
}

}  // namespace lvq

#endif
