// Each column's contribution to a lead. On the way from the mean point to a row, the lead changes
// by a weighted sum of terms x'Lx and x'Lw, which split exactly among the columns. Less their means
// over the training rows, the parts are measured against those rows.
#ifndef LVQ_HEADS_CONTRIBUTIONS_H
#define LVQ_HEADS_CONTRIBUTIONS_H

#include <vector>

#include "../data/table.h"
#include "../model/model.h"
#include "lead.h"

namespace lvq {

struct Sides {
  std::vector<int> winners;  // as in LeadFinder::find(): one for all rows, or one for each
  int rival;
  Matrix centres;  // one column a side: the mean parts of its lead over the first; or empty
};

class Contributions {
 public:
  Contributions(const Model& model, Scoring scoring, Sides sides)
      : model_(model),
        finder_(std::move(scoring)),
        sides_(std::move(sides)),
        images_(model.outputs(), model.size()),
        mapped_(model.groups.size()),
        path_{Vector(model.size()), Vector(model.size()), Vector()} {
    for (const Group& group : model.groups) {
      group.metric->map(model.prototypes.middleCols(group.first, group.count),
                        images_.middleCols(group.first, group.count));
    }
    path_.centre = images_.colwise().squaredNorm();
  }

  // Calls visit(row, lead, contributions) for every row of a bent table, in order.
  template <class Visit>
  void each_row(const Table& table, const Host& host, Visit visit) {
    constexpr Index kValues = 200000;  // that a batch may hold, so that it stays in the cache
    const Index most = std::clamp<Index>(kValues / (model_.metrics() * model_.outputs()), 1, 64);
    std::vector<Lead> leads(most);
    for (Index first = 0; first < table.rows; first += most) {
      if (first > 0) host.poll();
      const Index count = std::min(most, table.rows - first);
      for (Index i = 0; i < count; ++i) {
        leads[i].winner = sides_.winners[sides_.winners.size() > 1 ? first + i : 0];
      }
      Matrix parts = of_batch(table, first, count, leads);
      for (Index i = 0; i < count; ++i) {
        if (sides_.centres.size() > 0) {
          const auto mean =
              sides_.centres.col(leads[i].winner) - sides_.centres.col(leads[i].rival);
          parts.col(i) -= mean;
          leads[i].baseline += mean.sum();
        }
        visit(first + i, leads[i], parts.col(i));
      }
    }
  }

 private:
  // Here and below, a matrix has one row of data a column.
  Matrix of_batch(const Table& table, Index first, Index count, std::vector<Lead>& leads) {
    if (const auto& shapes = model_.shapes) {
      return shapes->products(table, first, slopes_at(shapes->points(table, first, count), leads));
    }
    Matrix rows(count, table.columns());
    for (Index j = 0; j < table.columns(); ++j) table.read(j, first, count, rows.col(j).data());
    const Matrix x = rows.transpose();
    return x.cwiseProduct(slopes_at(x, leads));
  }

  // The lead's mean derivatives on the way from 0 to each of the model's inputs.
  Matrix slopes_at(const Matrix& x, std::vector<Lead>& leads) {
    for (Index g = 0; g < model_.metrics(); ++g) {
      mapped_[g].resize(model_.outputs(), x.cols());
      model_.groups[g].metric->map(x, mapped_[g]);
    }
    for (Index i = 0; i < x.cols(); ++i) weigh_row(i, leads[i]);
    Matrix slopes = Matrix::Zero(x.rows(), x.cols());
    Matrix own(x.rows(), x.cols());
    for (Index g = 0; g < model_.metrics(); ++g) {
      model_.groups[g].metric->map_back(mapped_[g], own);
      slopes += own;
    }
    return slopes;
  }

  // Finds a row's lead, and replaces each of its images by their weighted sum with the prototypes'.
  void weigh_row(Index i, Lead& lead) {
    for (Index k = 0; k < model_.size(); ++k) {
      const int g = model_.group_of[k];
      const auto image = mapped_[g].col(i);
      path_.squares[k] = k == model_.groups[g].first ? image.squaredNorm() : path_.squares[k - 1];
      path_.products[k] = image.dot(images_.col(k));
    }
    finder_.find(path_, lead.winner, sides_.rival, lead);
    for (Index g = 0; g < model_.metrics(); ++g) {
      mapped_[g].col(i) *=
          lead.squares.segment(model_.groups[g].first, model_.groups[g].count).sum();
    }
    for (Index k = 0; k < model_.size(); ++k) {
      if (lead.products[k] == 0) continue;
      mapped_[model_.group_of[k]].col(i) -= 2 * lead.products[k] * images_.col(k);
    }
  }

  const Model& model_;
  LeadFinder finder_;
  Sides sides_;
  Matrix images_;               // of the prototypes, each under its own metric
  std::vector<Matrix> mapped_;  // a batch's rows, under each metric
  DistancePath path_;
};

}  // namespace lvq

#endif
