#ifndef LVQ_METRICS_MAKE_H
#define LVQ_METRICS_MAKE_H

#include <memory>
#include <string>

#include "metric.h"

namespace lvq {

// `rows` is the number of rows between two changes of the parameters; 0 asks for the plain form.
std::unique_ptr<Metric> make_metric(const std::string& form, const Matrix& parameters, Index rows);

}  // namespace lvq

#endif
