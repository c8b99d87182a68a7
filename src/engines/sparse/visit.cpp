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

Desk::Desk(const Model& model)
    : scratch(1,
              scratch_size(model.a.degree(model.batches[0][0]), model.everyone.groups()[0].degree)),
      messages(1, std::ssize(model.everyone.arcs())),
      field(1, model.b.size()) {}

void weigh(const Model& model, const Premises& premises, Vertex u, const Panel& panel, Desk& desk) {
  float* field = desk.field.row(0);
  sum_matchings(desk.rows, panel.groups(), desk.scratch.row(0), field);
  const float log_miss = std::log(model.miss_b);
  std::transform(panel.degrees().begin(), panel.degrees().end(), field, field,
                 [&](float degree, float log_sum) { return log_sum + degree * log_miss; });
  std::fill(field + panel.vertices().size(), field + panel.padded_size(), impossible);
  const auto add = [&](Vertex v, float log_odds) {
    if (panel.position(v) != Panel::absent) field[panel.position(v)] += log_odds;
  };
  if (premises.known[u] == no_vertex) {
    model.for_each_prior(u, premises.with_start, add);
  } else {
    std::fill_n(field, panel.vertices().size(), impossible);
    field[panel.position(premises.known[u])] = 0;
  }
}

}  // namespace corrmatch::sparse
