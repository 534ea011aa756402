#ifndef LVQ_MODEL_H
#define LVQ_MODEL_H

#include <memory>
#include <vector>

#include "metrics/metric.h"

namespace lvq {

// A run of prototypes that share a metric. A global model has one group.
struct Group {
  std::unique_ptr<Metric> metric;
  Index first;
  Index count;
  Matrix embedded;  // the prototypes after Metric::embed_point()
};

// Prototypes, a column each in the order of their classes, and their metrics. As one vector, its
// parameters are the prototypes and then each group's metric.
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
  Index metric_rows() const { return groups.front().metric->parameters().rows(); }
  Index parameter_count() const { return offset(metrics()); }

  // Views of the parts of a vector of parameters, or of their gradient.
  Eigen::Map<Matrix> prototype_part(Vector& all) const { return {all.data(), inputs(), size()}; }
  Eigen::Map<Matrix> metric_part(Vector& all, Index g) const {
    return {all.data() + offset(g), metric_rows(), inputs()};
  }
  Eigen::Map<const Matrix> metric_part(const Vector& all, Index g) const {
    return {all.data() + offset(g), metric_rows(), inputs()};
  }

  Vector parameters() const {
    Vector all(parameter_count());
    prototype_part(all) = prototypes;
    for (Index g = 0; g < metrics(); ++g) metric_part(all, g) = groups[g].metric->parameters();
    return all;
  }

  // A vector that holds the prototypes alone leaves the metrics as they are.
  void set(const Vector& all) {
    std::copy_n(all.data(), prototypes.size(), prototypes.data());
    if (all.size() > prototypes.size()) {
      for (Index g = 0; g < metrics(); ++g) groups[g].metric->set(metric_part(all, g));
    }
    embed_prototypes();
  }

  // Must follow any change of the parameters that set() did not make.
  void embed_prototypes() {
    for (Group& group : groups) {
      group.embedded.resize(outputs(), group.count);
      for (Index k = 0; k < group.count; ++k) {
        group.metric->embed_point(prototypes.col(group.first + k), group.embedded.col(k));
      }
    }
  }

  // One line of `out` a prototype. `z` is left holding the last group's embedding of x.
  void distances(const Block& x, Block& z, Block& out) const {
    out.reshape(size(), x.count());
    for (const Group& group : groups) {
      group.metric->embed(x, z);
      kernels().distances(columns_of(group.embedded), z, group.first, out);
    }
  }

  Matrix prototypes;
  std::vector<int> labels;
  std::vector<Group> groups;
  std::vector<int> group_of;

 private:
  Index offset(Index g) const { return (size() + g * metric_rows()) * inputs(); }
};

}  // namespace lvq

#endif
