// The receiver makes each message from the sender's cavity and its latest belief. Beliefs must be
// scaled by column before they are passed on: with a scaling that is one sweep old, the vertices of
// B that everyone favours would favour their neighbours, and the run would oscillate.
#include "engines/sparse/all_pairs.hpp"

#include <algorithm>
#include <cmath>

namespace corrmatch::sparse {

AllPairs::AllPairs(const Model& model)
    : model_(&model),
      opposite_(model.everyone.arcs().size()),
      affinities_(model.arcs.classes_a, static_cast<int>(opposite_.size())),
      cavities_(static_cast<int>(model.a.arcs() / 2), static_cast<int>(opposite_.size())),
      fields_(model.a.size(), model.b.size()),
      beliefs_(model.a.size(), model.b.size()),
      sinkhorn_(model.a.size(), model.b.size()) {
  const auto arcs = model.everyone.arcs();
  for (std::size_t slot = 0; slot < arcs.size(); ++slot) {
    if (arcs[slot] == Panel::absent) continue;
    const Vertex target = model.b.targets[arcs[slot]];
    const std::int32_t reverse = model.reverse_b[arcs[slot]];
    opposite_[slot] = model.everyone.slot(target, reverse - model.b.offsets[target]);
    const float* ratios = &model.arcs.ratios[model.arcs.class_b[arcs[slot]]];
    for (int c = 0; c < affinities_.rows(); ++c) {
      affinities_.row(c)[slot] = ratios[std::ptrdiff_t{c} * model.arcs.classes_b];
    }
  }
  cavities_.fill(1 / model.cavity_gain());
  const auto vertices = model.everyone.vertices();
  for (Vertex u = 0; u < model.a.size(); ++u) {
    const float* ratios = model.log_degree_ratios(u);
    std::transform(vertices.begin(), vertices.end(), fields_.row(u),
                   [&](Vertex v) { return ratios[model.vertices.class_b[v]]; });
  }
}

void AllPairs::visit(Vertex u, const Premises& premises, Workspace& space) {
  const Model& model = *model_;
  space.rows.clear();
  for (auto arc = model.a.offsets[u]; arc < model.a.offsets[u + 1]; ++arc) {
    const Vertex sender = model.a.targets[arc];
    float* row = space.rows.emplace_back(cavities_.row(model.edge_a[arc]));
    to_messages(row, model.everyone.groups(), beliefs_.row(sender),
                premises.least_doubt(model, sender), model.cavity_gain(), space.messages.row(0));
    gather(space.messages.row(0), opposite_, model.common_edge,
           affinities_.row(model.arcs.class_a[arc]), row);
  }
  weigh(model, premises, u, model.everyone, space);
  std::copy_n(space.field.row(0), fields_.columns(), fields_.row(u));
}

void AllPairs::settle(const Premises& premises) {
  for (Vertex v = 0; v < model_->b.size(); ++v) {
    for (Vertex u = 0; premises.taken[v] && u < model_->a.size(); ++u) {
      if (premises.known[u] != v) fields_(u, model_->everyone.position(v)) = impossible;
    }
  }
  sinkhorn_.scale(fields_, beliefs_, scaling_sweeps);
}

float AllPairs::greatest_belief(Vertex u) const {
  return greatest({beliefs_.row(u), model_->everyone.padded_size()});
}

Guesses AllPairs::guesses(Vertex u) const {
  Guesses guesses;
  const auto vertices = model_->everyone.vertices();
  for (int i = 0; i < beliefs_.columns(); ++i) guesses.offer(vertices[i], beliefs_(u, i));
  return guesses;
}

}  // namespace corrmatch::sparse
