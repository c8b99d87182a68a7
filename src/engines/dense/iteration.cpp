#include "engines/dense/iteration.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "control/poll.hpp"

namespace corrmatch::dense {
namespace {

using numeric::FixedMatrix;

/// The column scaling carries over from step to step, and centring removes what is left.
constexpr int sinkhorn_sweeps = 2;

/// By Cauchy and Schwarz, a sum over neighbours is at most their deviation times the norm of a
/// column of messages. The cap holds the root mean square of the messages below this.
constexpr float widest_messages = 7;

float skewness(const numeric::CentredGraph& graph) {
  const float q = graph.density();
  return q > 0 && q < 1 ? (1 - 2 * q) / std::sqrt(q * (1 - q)) : 0;
}

/// The least of three: where false pairs begin to confirm each other, where an echo is no longer
/// near its parabola, and where messages outgrow `widest_messages`.
float message_cap(Vertex columns, float skew) {
  return std::min(
      {0.33F, 1.5F / std::max(std::abs(skew), 1.0F), 12 / std::sqrt(static_cast<float>(columns))});
}

float fixed_point_unit(Vertex columns, float deviation) {
  const auto n = static_cast<float>(columns);
  return 32767 / (widest_messages * deviation * std::sqrt(n));
}

}  // namespace

Iteration::Iteration(std::span<const Channel> channels)
    : state_{{}, numeric::Sinkhorn(channels[0].a.size(), channels[0].b.size())},
      spare_t_(channels[0].b.size(), channels[0].a.size()),
      beliefs_(channels[0].a.size(), channels[0].b.size()),
      messenger_(beliefs_.rows(), beliefs_.columns()) {
  const int rows = beliefs_.rows();
  const int columns = beliefs_.columns();
  for (const Channel& channel : channels) {
    numeric::CentredGraph a(channel.a);
    numeric::CentredGraph b(channel.b);
    const float skew = channel.weighted() ? 0 : skewness(a) * skewness(b);
    cap_ = std::min(cap_, message_cap(columns, skew));
    unit_ = std::min(unit_, fixed_point_unit(columns, std::max(a.deviation(), b.deviation())));
    graphs_.push_back({std::move(a), std::move(b), skew, channel.reverse});
    state_.channels.push_back(
        {{rows, columns}, {columns, rows}, {columns, rows}, {rows, columns}, {columns, rows}});
  }
}

void Iteration::restart() {
  reclaim_votes();
  for (auto& [votes, previous_t, y_t, z, z_t] : state_.channels) {
    for (FixedMatrix* matrix : {&votes, &previous_t, &y_t, &z, &z_t}) matrix->clear();
  }
  state_.sinkhorn.reset();
}

void Iteration::restore(const State& state) {
  reclaim_votes();
  state_ = state;
}

/// A run may end between the two halves of a step.
void Iteration::reclaim_votes() {
  if (messages_.rows() > 0) state_.channels[0].votes = std::exchange(messages_, {});
}

double Iteration::believe(const numeric::Matrix& prior, std::span<const Pair> seeds, float rho) {
  for (const Memory& memory : state_.channels)
    add_votes(&memory == state_.channels.data() ? prior : beliefs_, memory.votes, rho / unit_,
              beliefs_);
  poll();
  // Until a match takes off, every vertex of a larger B is as likely as another to have a partner.
  const float capacity =
      static_cast<float>(beliefs_.rows()) / static_cast<float>(beliefs_.columns());
  state_.sinkhorn.scale(beliefs_, beliefs_, sinkhorn_sweeps, capacity);
  poll();

  messages_ = std::move(state_.channels[0].votes);
  const auto moments =
      messenger_.send(beliefs_, cap_, unit_ * static_cast<float>(beliefs_.columns()), messages_);
  for (const auto [u, v] : seeds) messages_.clear_cross(u, v);
  slope_ = static_cast<float>(moments.slopes / beliefs_.rows());
  const auto known = static_cast<double>(seeds.size());
  return known < beliefs_.rows() ? (moments.squares - known) / (beliefs_.rows() - known) : 1;
}

void Iteration::vote(std::span<const Pair> seeds, float rho) {
  torn_ = true;
  std::vector<Memory>& memories = state_.channels;
  for (Memory& memory : std::span(memories).subspan(1)) memory.votes = messages_;
  memories[0].votes = std::exchange(messages_, {});
  for (std::size_t k = 0; k < graphs_.size(); ++k) {
    if (k < graphs_[k].reverse) std::swap(memories[k], memories[graphs_[k].reverse]);
  }
  for (std::size_t k = 0; k < graphs_.size(); ++k)
    vote_in(graphs_[k], memories[k], std::move(memories[k].votes), seeds, rho);
  torn_ = false;
}

/// Each result takes the memory of a matrix that is no longer needed.
void Iteration::vote_in(const Graphs& graphs, Memory& memory, FixedMatrix l,
                        std::span<const Pair> seeds, float rho) {
  const auto& [a, b, skew, reverse] = graphs;
  auto& [votes, previous_t, y_t, z, z_t] = memory;
  const float c = rho * slope_;
  FixedMatrix l_t = transposed(l, std::move(spare_t_));
  for (const auto [u, v] : seeds) z_t.clear_cross(v, u);

  FixedMatrix echo_t = b.times(z_t, 1, std::move(previous_t));  // Z b − the previous L
  FixedMatrix next_y = a.times(l, c, std::move(z));             // Y′ = a L − c Z
  FixedMatrix next_z_t = b.times(l_t, c, std::move(y_t));       // Z′ = L b − c Y
  y_t = transposed(next_y, std::move(z_t));
  z = transposed(next_z_t, std::move(next_y));
  z_t = std::move(next_z_t);
  for (const auto [u, v] : seeds) z.clear_cross(u, v);
  votes = a.times(z, c, transposed(echo_t, std::move(l)));  // a Z′ − c · echo

  previous_t = std::move(l_t);
  bend(previous_t, rho * skew / (2 * unit_ * static_cast<float>(votes.columns())));
  spare_t_ = std::move(echo_t);
}

}  // namespace corrmatch::dense
