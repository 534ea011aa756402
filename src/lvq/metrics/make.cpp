#include "make.h"

#include <stdexcept>

#include "diagonal.h"
#include "directions.h"
#include "square.h"

namespace lvq {

std::unique_ptr<Metric> make_metric(const std::string& form, const Matrix& parameters, Index rows) {
  if (form == "matrix") {
    if (SquareMetric::pays_off(parameters, rows)) return std::make_unique<SquareMetric>(parameters);
    return std::make_unique<DenseMetric>(parameters);
  }
  if (form == "directions") return std::make_unique<DirectionsMetric>(parameters);
  if (form == "band") return std::make_unique<BandMetric>(parameters);
  if (form == "diagonal" || form == "euclidean" || form == "shapes") {
    return std::make_unique<DiagonalMetric>(parameters);
  }
  throw std::invalid_argument("unknown metric: " + form);
}

}  // namespace lvq
