// What the order of a column's values shows: quantiles, knots, and a value far from all others.
#ifndef LVQ_DATA_ORDER_H
#define LVQ_DATA_ORDER_H

#include <cmath>
#include <limits>
#include <vector>

#include "table.h"

namespace lvq {

// The distinct observed values of a column in rising order, with their weights.
class Distribution {
 public:
  Distribution(const VectorIn& column, const VectorIn& weights) {
    std::vector<std::pair<double, double>> rows;
    for (Index i = 0; i < column.size(); ++i) {
      if (!std::isnan(column[i])) rows.emplace_back(column[i], weights[i]);
    }
    std::sort(rows.begin(), rows.end(), [](auto a, auto b) { return a.first < b.first; });
    double total = 0;
    for (const auto& [value, weight] : rows) {
      if (values_.empty() || value > values_.back()) {
        values_.push_back(value);
        cumulative_.push_back(0);
      }
      cumulative_.back() = total += weight;
    }
  }

  Index distinct() const { return static_cast<Index>(values_.size()); }

  // R's type 2, under which a weight of 2 is the row given twice.
  double quantile(double share) const {
    if (values_.empty()) return std::numeric_limits<double>::quiet_NaN();
    const auto reaching = [&](double weight) {
      const auto at = std::lower_bound(cumulative_.begin(), cumulative_.end() - 1, weight);
      return values_[at - cumulative_.begin()];
    };
    const double weight = share * cumulative_.back();
    return reaching(weight * (1 - 1e-12)) / 2 + reaching(weight * (1 + 1e-12)) / 2;
  }

  // The distinct ends of equal shares, or all the values if they are few. The last fills the rest.
  Vector knots() const {
    std::vector<double> ends = values_;
    if (distinct() > kSegments + 1) {
      ends.clear();
      for (int s = 0; s <= kSegments; ++s) ends.push_back(quantile(s / double{kSegments}));
      ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
    }
    ends.resize(kSegments + 1, quantile(1));
    return Eigen::Map<Vector>(ends.data(), kSegments + 1);
  }

  // All the values if there are at most so many, and otherwise about so many of them, evenly spread
  // over the weight. A value that would fill several places gets one, and so do its neighbours.
  std::vector<double> spread_values(Index most) const {
    if (distinct() <= most) return values_;
    const auto weight = [&](Index i) { return cumulative_[i] - (i > 0 ? cumulative_[i - 1] : 0); };
    const double heavy = 2 * cumulative_.back() / static_cast<double>(most);
    double light = 0;
    Index places = most - 1;
    for (Index i = 0; i < distinct(); ++i) {
      if (weight(i) > heavy) {
        --places;
      } else {
        light += weight(i);
      }
    }
    // A few stray values beside heavy ones cannot fill all the places.
    const double gap = std::max(light / static_cast<double>(places), heavy / 8) * (1 - 1e-9);
    std::vector<double> chosen;
    double passed = 0;
    for (Index i = 0; i < distinct(); ++i) {
      const bool is_end = i == 0 || i == distinct() - 1;
      passed += weight(i);
      if (is_end || passed >= gap || std::max({weight(i - 1), weight(i), weight(i + 1)}) > heavy) {
        chosen.push_back(values_[i]);
        passed = passed >= gap && passed < 2 * gap ? passed - gap : 0;
      }
    }
    return chosen;
  }

 private:
  std::vector<double> values_;
  std::vector<double> cumulative_;
};

// Those of a Distribution. Under equal weights they need no sorting. It overwrites the column.
inline Eigen::Vector3d quartiles(Vector& column, const Vector& weights) {
  if (column.size() == 0 || (weights.array() != weights[0]).any() || column.hasNaN()) {
    const Distribution all(column, weights);
    return {all.quantile(0.25), all.quantile(0.5), all.quantile(0.75)};
  }
  Eigen::Vector3d found;
  double* end = column.data() + column.size();
  for (int quarters = 3; quarters > 0; --quarters) {
    double* at = column.data() + quarters * column.size() / 4;
    std::nth_element(column.data(), at, end);
    const bool between = quarters * column.size() % 4 == 0;
    found[quarters - 1] = between ? *std::max_element(column.data(), at) / 2 + *at / 2 : *at;
    end = at + 1;
  }
  return found;
}

// The largest value, if it is rare, lies ten times the others' range beyond them, and makes most of
// the variance; otherwise NaN. A column that is mostly at its least is skewed by nature, and needs
// a hundred times.
inline double wild_maximum(const Eigen::Ref<const Eigen::ArrayXd>& x) {
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  if (x.size() < 20) return kNone;
  const double most = x.maxCoeff();
  const double least = x.minCoeff();
  const double mean = x.mean();
  // With at most a twentieth of the rows out there, this saves most columns the rest.
  if (most - mean < 5 * (mean - least)) return kNone;
  const double next = (x < most).select(x, least).maxCoeff();
  const auto count = static_cast<double>((x == most).count());
  const auto rows = static_cast<double>(x.size());
  const auto between = static_cast<double>((x > least && x < most).count());
  const bool wild = most - next > (2 * between > rows ? 10 : 100) * (next - least) &&
                    between >= 10 && 20 * count <= rows &&
                    count > 0.5 * ((x - mean) / (most - mean)).square().sum();
  return wild ? most : kNone;
}

// At either end. It overwrites the column.
inline double wild_value(Vector& column) {
  const auto is_missing = [](double value) { return std::isnan(value); };
  double* begin = column.data();
  auto seen = column.head(std::remove_if(begin, begin + column.size(), is_missing) - begin);
  const double high = wild_maximum(seen.array());
  if (!std::isnan(high)) return high;
  seen *= -1;
  return -wild_maximum(seen.array());
}

}  // namespace lvq

#endif
