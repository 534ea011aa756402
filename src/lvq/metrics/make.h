#ifndef LVQ_METRICS_MAKE_H
#define LVQ_METRICS_MAKE_H

#include <memory>
#include <stdexcept>
#include <string>

#include "diagonal.h"
#include "square.h"

namespace lvq {

// `rows` is the number of rows between two changes of the parameters; 0 asks for the plain form.
inline std::unique_ptr<Metric> make_metric(const std::string& form, const Matrix& parameters,
                                           Index rows) {
  if (form == "matrix") {
    if (SquareMetric::pays_off(parameters, rows)) return std::make_unique<SquareMetric>(parameters);
    return std::make_unique<DenseMetric>(parameters);
  }
  if (form == "band") return std::make_unique<BandMetric>(parameters);
  if (form == "diagonal" || form == "euclidean") {
    return std::make_unique<DiagonalMetric>(parameters);
  }
  throw std::invalid_argument("unknown metric: " + form);
}

}  // namespace lvq

#endif
