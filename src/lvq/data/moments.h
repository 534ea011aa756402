// Weighted summaries of a table.
#ifndef LVQ_DATA_MOMENTS_H
#define LVQ_DATA_MOMENTS_H

#include <cmath>
#include <limits>
#include <vector>

#include "table.h"

namespace lvq {

struct ColumnSummary {
  double mean = std::numeric_limits<double>::quiet_NaN();
  double deviation = 0;  // 0 for a column that is constant to rounding, or has no values
  double weight = 0;
  Index count = 0;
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

inline std::vector<ColumnSummary> summarise(const Table& table, const VectorIn& weights,
                                            const Host& host) {
  std::vector<ColumnSummary> summaries(table.columns());
  Team team(host, table.columns());
  Matrix values(table.rows, team.size());
  team.run([&](Index j, Index member) {
    team.checkpoint(member);
    table.read(j, 0, table.rows, values.col(member).data());
    summaries[j] = summarise(values.col(member), weights);
  });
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
