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
float message_cap(const Problem& problem, float skew) {
  return std::min({0.33F, 1.5F / std::max(std::abs(skew), 1.0F),
                   12 / std::sqrt(static_cast<float>(problem.b.size()))});
}

float fixed_point_unit(const Problem& problem, float deviation) {
  const auto n = static_cast<float>(problem.b.size());
  return 32767 / (widest_messages * deviation * std::sqrt(n));
}

}  // namespace

Iteration::Iteration(const Problem& problem)
    : a_(problem.a.skeleton),
      b_(problem.b.skeleton),
      skew_(skewness(a_) * skewness(b_)),
      cap_(message_cap(problem, skew_)),
      unit_(fixed_point_unit(problem, std::max(a_.deviation(), b_.deviation()))),
      state_{FixedMatrix(problem.a.size(), problem.b.size()),
             FixedMatrix(problem.b.size(), problem.a.size()),
             FixedMatrix(problem.b.size(), problem.a.size()),
             FixedMatrix(problem.a.size(), problem.b.size()),
             FixedMatrix(problem.b.size(), problem.a.size()),
             numeric::Sinkhorn(problem.a.size(), problem.b.size())},
      spare_t_(problem.b.size(), problem.a.size()),
      beliefs_(problem.a.size(), problem.b.size()),
      messenger_(problem.a.size(), problem.b.size()) {}

void Iteration::restart() {
  reclaim_votes();
  auto& [votes, previous_t, y_t, z, z_t, sinkhorn] = state_;
  for (FixedMatrix* matrix : {&votes, &previous_t, &y_t, &z, &z_t}) matrix->clear();
  sinkhorn.reset();
}

void Iteration::restore(const State& state) {
  reclaim_votes();
  state_ = state;
}

/// A run may end between the two halves of a step.
void Iteration::reclaim_votes() {
  if (messages_.rows() > 0) state_.votes = std::exchange(messages_, {});
}

double Iteration::believe(const numeric::Matrix& prior, std::span<const Pair> seeds, float rho) {
  add_votes(prior, state_.votes, rho / unit_, beliefs_);
  poll();
  state_.sinkhorn.scale(beliefs_, beliefs_, sinkhorn_sweeps);
  poll();

  messages_ = std::move(state_.votes);
  const auto moments =
      messenger_.send(beliefs_, cap_, unit_ * static_cast<float>(beliefs_.columns()), messages_);
  for (const auto [u, v] : seeds) messages_.clear_cross(u, v);
  slope_ = static_cast<float>(moments.slopes / beliefs_.rows());
  const auto known = static_cast<double>(seeds.size());
  return known < beliefs_.rows() ? (moments.squares - known) / (beliefs_.rows() - known) : 1;
}

void Iteration::vote(std::span<const Pair> seeds, float rho) {
  // Each result takes the memory of a matrix that is no longer needed.
  auto& [votes, previous_t, y_t, z, z_t, sinkhorn] = state_;
  const float c = rho * slope_;
  torn_ = true;
  FixedMatrix l = std::exchange(messages_, {});
  FixedMatrix l_t = transposed(l, std::move(spare_t_));
  for (const auto [u, v] : seeds) z_t.clear_cross(v, u);

  FixedMatrix echo_t = b_.times(z_t, 1, std::move(previous_t));  // Z b − the previous L
  FixedMatrix next_y = a_.times(l, c, std::move(z));             // Y′ = a L − c Z
  FixedMatrix next_z_t = b_.times(l_t, c, std::move(y_t));       // Z′ = L b − c Y
  y_t = transposed(next_y, std::move(z_t));
  z = transposed(next_z_t, std::move(next_y));
  z_t = std::move(next_z_t);
  for (const auto [u, v] : seeds) z.clear_cross(u, v);
  votes = a_.times(z, c, transposed(echo_t, std::move(l)));  // a Z′ − c · echo

  previous_t = std::move(l_t);
  bend(previous_t, rho * skew_ / (2 * unit_ * static_cast<float>(votes.columns())));
  spare_t_ = std::move(echo_t);
  torn_ = false;
}

}  // namespace corrmatch::dense
