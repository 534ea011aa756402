#ifndef LVQ_OBJECTIVE_DATA_COST_H
#define LVQ_OBJECTIVE_DATA_COST_H

#include "../base/algebra.h"

namespace lvq {

// The weighted sum of the rows' costs, and its gradient, wherever the rows are.
class DataCost {
 public:
  virtual ~DataCost() = default;

  virtual Index batches() const = 0;

  // As in Rule.
  virtual bool anneals() = 0;
  virtual void anneal(double progress) = 0;

  // Over the batches in [begin, end), at the model's current parameters.
  virtual double evaluate(Index begin, Index end, Vector& gradient) = 0;
};

}  // namespace lvq

#endif
