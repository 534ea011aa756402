// A trained model's tables. Each variable's value is looked up in its own, and a row's point is the
// sum of what is found. The prototypes and the metrics lie among those points.
#ifndef LVQ_MODEL_SHAPES_H
#define LVQ_MODEL_SHAPES_H

#include "../data/slots.h"

namespace lvq {

struct Shapes {
  Slots slots;
  Matrix values;  // one column a slot

  // One column for each of `count` rows from `first`, at most a block of them.
  Matrix points(const Table& table, Index first, Index count) const {
    Matrix sums = Matrix::Zero(values.rows(), count);
    slots.each_place(table, first, count, [&](Index i, Index /*variable*/, Place place) {
      if (place.share == 0) {
        sums.col(i) += values.col(place.slot);
      } else {
        sums.col(i) +=
            (1 - place.share) * values.col(place.slot) + place.share * values.col(place.slot + 1);
      }
    });
    return sums;
  }

  // The product of each row's point with its column of `slopes`, split among the table's columns.
  Matrix products(const Table& table, Index first, const Matrix& slopes) const {
    Matrix parts = Matrix::Zero(table.columns(), slopes.cols());
    slots.each_place(table, first, slopes.cols(), [&](Index i, Index /*variable*/, Place place) {
      double& part = parts(slots.column(place.slot), i);
      part = (1 - place.share) * values.col(place.slot).dot(slopes.col(i));
      if (place.share > 0) part += place.share * values.col(place.slot + 1).dot(slopes.col(i));
    });
    return parts;
  }
};

}  // namespace lvq

#endif
