#ifndef LVQ_MODEL_MODEL_H
#define LVQ_MODEL_MODEL_H

#include <memory>
#include <optional>
#include <vector>

#include "../metrics/metric.h"
#include "curves.h"
#include "shapes.h"

namespace lvq {

// A run of prototypes that share a metric. A global model has one group.
struct Group {
  std::unique_ptr<Metric> metric;
  Index first;
  Index count;
  Matrix embedded;  // the prototypes after Metric::embed_points()
};

// What training may change of a metric: `shape` holds its trace at 1, and `size` only scales it.
enum class MetricFreedom { none, shape, size, all };

// Prototypes and curves are always learnt.
struct Learns {
  MetricFreedom metric = MetricFreedom::none;
  bool offsets = false;
};

// Prototypes, a column each in the order of their classes, with their metrics and perhaps offsets,
// on variables that may be bent by curves. As one vector, the parameters that are learnt stand in
// four blocks: the prototypes, each group's metric, the offsets and the curves.
class Model {
 public:
  Model(Matrix points, std::vector<int> classes, std::vector<Group> metric_groups)
      : prototypes(std::move(points)),
        labels(std::move(classes)),
        groups(std::move(metric_groups)) {
    for (std::size_t g = 0; g < groups.size(); ++g) {
      group_of.insert(group_of.end(), groups[g].count, static_cast<int>(g));
    }
    embed_prototypes();
  }

  Index inputs() const { return prototypes.rows(); }
  Index outputs() const { return groups.front().metric->outputs(); }
  Index size() const { return prototypes.cols(); }
  Index metrics() const { return static_cast<Index>(groups.size()); }
  bool is_expanded() const { return groups.front().metric->is_expanded(); }
  Index metric_rows() const { return groups.front().metric->parameters().rows(); }
  Index learnt_metrics() const { return learns.metric == MetricFreedom::none ? 0 : metrics(); }
  const Matrix& omega(Index g) const { return groups[g].metric->parameters(); }
  Index parameter_count() const { return curves_at() + curves.parameters().size(); }

  // Views into a vector of parameters, or of their gradient.
  Eigen::Map<Matrix> prototypes_in(Vector& all) const { return {all.data(), inputs(), size()}; }
  Eigen::Map<Matrix> metric_in(Vector& all, Index g) const {
    return {all.data() + metric_at(g), metric_rows(), inputs()};
  }
  Eigen::Map<const Matrix> metric_in(const Vector& all, Index g) const {
    return {all.data() + metric_at(g), metric_rows(), inputs()};
  }
  Eigen::Map<Vector> offsets_in(Vector& all) const {
    return {all.data() + offsets_at(), curves_at() - offsets_at()};
  }
  Eigen::Map<Matrix> curves_in(Vector& all) const {
    return {all.data() + curves_at(), kSegments, curves.size()};
  }

  Vector parameters() const {
    Vector all(parameter_count());
    prototypes_in(all) = prototypes;
    for (Index g = 0; g < learnt_metrics(); ++g) metric_in(all, g) = omega(g);
    if (learns.offsets) offsets_in(all) = offsets;
    curves_in(all) = curves.parameters();
    return all;
  }

  void set(Vector& all) {
    prototypes = prototypes_in(all);
    for (Index g = 0; g < learnt_metrics(); ++g) groups[g].metric->set(metric_in(all, g));
    if (learns.offsets) offsets = offsets_in(all);
    curves.set(curves_in(all));
    embed_prototypes();
  }

  // Must follow any change of the parameters that set() did not make.
  void embed_prototypes() {
    if (is_expanded()) return;
    for (Group& group : groups) {
      group.embedded.resize(outputs(), group.count);
      group.metric->embed_points(prototypes.middleCols(group.first, group.count), group.embedded);
    }
  }

  // The inputs of a block of rows.
  void load(const Table& table, Index first, Block& x) const {
    if (!shapes) return table.load(first, kBlockRows, x);
    x.reshape(inputs(), std::min(kBlockRows, table.rows - first));
    view(x) = shapes->points(table, first, x.count()).transpose();
  }

  // From bent rows, one line of `out` a prototype. `z` is left holding the group's embedding of x.
  void distances(Index g, const Block& x, Block& z, Block& out) const {
    out.reshape(size(), x.count());
    groups[g].metric->embed(x, z);
    kernels().distances(columns_of(groups[g].embedded), z, groups[g].first, out);
  }

  void distances(const Block& x, Block& z, Block& out) const {
    for (Index g = 0; g < metrics(); ++g) distances(g, x, z, out);
  }

  Matrix prototypes;
  std::vector<int> labels;
  std::vector<Group> groups;
  std::vector<int> group_of;
  Vector offsets;
  Curves curves;
  std::optional<Shapes> shapes;  // if it has them, they give the inputs
  Learns learns;

 private:
  Index metric_at(Index g) const { return (size() + g * metric_rows()) * inputs(); }
  Index offsets_at() const { return metric_at(learnt_metrics()); }
  Index curves_at() const { return offsets_at() + (learns.offsets ? size() : 0); }
};

}  // namespace lvq

#endif
