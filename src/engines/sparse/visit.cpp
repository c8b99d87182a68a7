// A partner's weight is the sum over matchings of the neighbours, times the chance that its edges
// would be absent from A if they were not common, times the prior.
#include "engines/sparse/visit.hpp"

#include <algorithm>
#include <cmath>

namespace corrmatch::sparse {

float Premises::least_doubt(const Model& model, Vertex u) const {
  constexpr float certain = 1e-12F;
  return known[u] != no_vertex ? certain : 1 / (1 + model.common_edge);
}

Workspace::Workspace(const Model& model)
    : scratch(1, static_cast<int>(scratch_size(model.a.degree(model.batches[0][0]),
                                               model.everyone.groups()[0].degree))),
      messages(1, static_cast<int>(model.everyone.arcs().size())),
      field(1, model.b.size()) {}

void weigh(const Model& model, const Premises& premises, Vertex u, const Panel& panel,
           Workspace& space) {
  float* field = space.field.row(0);
  sum_matchings(space.rows, panel.groups(), space.scratch.row(0), field);
  const float log_miss = std::log(model.miss_b);
  std::transform(panel.degrees().begin(), panel.degrees().end(), field, field,
                 [&](float degree, float log_sum) { return log_sum + degree * log_miss; });
  std::fill(field + panel.vertices().size(), field + panel.padded_size(), impossible);
  if (premises.known[u] == no_vertex) {
    const Prior& prior = model.problem.prior;
    for (std::size_t i = 0; i < panel.vertices().size() && !prior.empty(); ++i) {
      field[i] +=
          prior.log_odds(u, panel.vertices()[i], {model.nats_per_edge, premises.with_hints});
    }
  } else {
    std::fill_n(field, panel.vertices().size(), impossible);
    field[panel.position(premises.known[u])] = 0;
  }
}

}  // namespace corrmatch::sparse
