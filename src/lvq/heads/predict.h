#ifndef LVQ_HEADS_PREDICT_H
#define LVQ_HEADS_PREDICT_H

#include <optional>
#include <vector>

#include "../base/nearest.h"
#include "../model/expansion.h"

namespace lvq {

// Calls work(first row, workspace, thread) for every block. Each thread has a workspace of its own.
template <class NewWorkspace, class Work>
void each_block_of(Index rows, const Host& host, NewWorkspace new_workspace, Work work) {
  std::vector<std::optional<decltype(new_workspace())>> workspaces(
      std::min<Index>(host.threads, divide_up(rows, kBlockRows)));
  each_block_of(rows, host, [&](Index first, Index member) {
    if (!workspaces[member]) workspaces[member] = new_workspace();
    work(first, *workspaces[member], member);
  });
}

template <class Visit>
void each_embedded_block(const Model& model, const Table& table, const Host& host, Visit visit) {
  struct Workspace {
    Block x, z, distances;
  };
  const Index rows = table.block_rows();
  const auto new_workspace = [&] {
    return Workspace{{model.inputs(), rows}, {model.outputs(), rows}, {model.size(), rows}};
  };
  each_block_of(table.rows, host, new_workspace, [&](Index first, Workspace& own, Index member) {
    model.load(table, first, own.x);
    model.distances(own.x, own.z, own.distances);
    visit(first, own.distances, member);
  });
}

template <class Visit>
void each_expanded_block(const Model& model, const Table& table, const Host& host, Visit visit) {
  struct Workspace {
    MixedBlock x;
    ExpandedBlocks found;
  };
  const MixedTable mixed(table);
  const Expansion expansion(model, mixed);
  const auto new_workspace = [&] { return Workspace{mixed.new_block(), expansion.new_blocks()}; };
  each_block_of(table.rows, host, new_workspace, [&](Index first, Workspace& own, Index member) {
    mixed.read(first / kBlockRows, own.x);
    expansion.distances(own.x.dense, own.x.cells, own.found);
    visit(first, own.found.distances, member);
  });
}

// Calls visit(first row, distances, thread) for every block of a bent table.
template <class Visit>
void each_distance_block(const Model& model, const Table& table, const Host& host, Visit visit) {
  if (model.is_expanded()) return each_expanded_block(model, table, host, visit);
  each_embedded_block(model, table, host, visit);
}

}  // namespace lvq

#endif
