#ifndef LVQ_HEADS_PREDICT_H
#define LVQ_HEADS_PREDICT_H

#include <vector>

#include "../base/nearest.h"
#include "../data/table.h"
#include "../model/model.h"

namespace lvq {

// Calls visit(first row, distances, thread) for every block of a bent table, on any of the host's
// threads.
template <class Visit>
void each_distance_block(const Model& model, const Table& table, const Host& host, Visit visit) {
  struct Workspace {
    Block x, z, distances;
  };
  constexpr Index kTaskRows = 16 * kBlockRows;
  Team team(host, divide_up(table.rows, kTaskRows));
  std::vector<Workspace> workspaces;
  for (Index member = 0, rows = table.block_rows(); member < team.size(); ++member) {
    workspaces.push_back({{model.inputs(), rows}, {model.outputs(), rows}, {model.size(), rows}});
  }
  team.run([&](Index task, Index member) {
    Workspace& space = workspaces[member];
    const Index end = std::min(table.rows, (task + 1) * kTaskRows);
    for (Index first = task * kTaskRows; first < end; first += kBlockRows) {
      team.checkpoint(member);
      table.load(first, kBlockRows, space.x);
      model.distances(space.x, space.z, space.distances);
      visit(first, space.distances, member);
    }
  });
}

}  // namespace lvq

#endif
