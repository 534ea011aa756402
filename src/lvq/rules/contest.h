// The relative margin between a right and a wrong distance, which every cost is built from.
#ifndef LVQ_RULES_CONTEST_H
#define LVQ_RULES_CONTEST_H

#include <cmath>

#include "../base/settings.h"

namespace lvq {

enum class Activation { identity, logistic, softplus, swish };

// phi(mu), and its derivatives by the right and the wrong distance.
struct Outcome {
  double cost;
  double right;
  double wrong;
};

struct Contest {
  explicit Contest(const Settings& settings)
      : activation(named<Activation>({{"identity", Activation::identity},
                                      {"logistic", Activation::logistic},
                                      {"softplus", Activation::softplus},
                                      {"swish", Activation::swish}},
                                     settings.word("activation"))),
        slope(settings.number("slope")),
        negligible(settings.number("negligible")) {}

  Activation activation;
  double slope;
  double negligible;  // a sum of distances up to this is rounding error, and counts as zero

  Outcome operator()(double right, double wrong) const {
    const double sum = right + wrong;
    if (sum <= negligible) return {activate(0).value, 0, 0};
    const double inverse = 1 / sum;
    const Point phi = activate((right - wrong) * inverse);
    const double common = 2 * phi.derivative * inverse * inverse;
    return {phi.value, common * wrong, -common * right};
  }

 private:
  struct Point {
    double value;
    double derivative;
  };

  Point activate(double mu) const {
    if (activation == Activation::identity) return {mu, 1};
    const double t = slope * mu;
    const double s = 1 / (1 + std::exp(-t));
    if (activation == Activation::logistic) return {s, slope * s * (1 - s)};
    if (activation == Activation::swish) return {mu * s, s + t * s * (1 - s)};
    return {(std::fmax(t, 0) + std::log1p(std::exp(-std::abs(t)))) / slope, s};
  }
};

}  // namespace lvq

#endif
