// One vertex's new list and messages, from what it hears. A visit changes no belief, so threads
// can make several at once.
#pragma once

#include "engines/guided/beliefs.hpp"

namespace corrmatch::guided {

struct Update {
  std::vector<Listed> list;     ///< Likeliest first.
  std::vector<Entry> messages;  ///< `Beliefs::sent` for each arc, to its far end.
};

class Visitor {
 public:
  explicit Visitor(const Beliefs& beliefs)
      : beliefs_(beliefs), slots_(beliefs.problem.b.size(), none) {}

  void visit(Vertex u, Update& update);

 private:
  static constexpr std::int32_t none = -1;

  struct Candidate {
    Vertex partner;
    std::int32_t last_vote = none;
    float nats = 0;    ///< Of the edges, and later of everything.
    float shared = 0;  ///< Its expected common edges.
    float own_odds = 0;
    double weight = 0;
    double price = 1;  ///< The probability that no other row takes it.
    std::int32_t rank = none;
  };
  /// A neighbour multiplies a candidate's likelihood by 1 + `gain`.
  struct Vote {
    std::int32_t neighbour;
    std::int32_t candidate;
    float gain;
  };

  Candidate& candidate(Vertex v);
  void vote(std::int32_t neighbour, Vertex v, float gain);
  void gather(Vertex u);
  void weigh(Vertex u);
  void choose();
  void look_ahead(Vertex u);
  double scale_weights();
  void send(double rest, Update& update);

  const Beliefs& beliefs_;
  std::vector<std::int32_t> slots_;  ///< By vertex of B, its place among the candidates.
  std::vector<Candidate> candidates_;
  std::vector<Vote> votes_;
  std::vector<float> known_;          ///< For each neighbour, the probability in its message.
  std::vector<std::int32_t> chosen_;  ///< The best candidates.
  std::vector<float> gains_;          ///< By neighbour, then by chosen candidate.
  std::vector<double> without_;       ///< For each neighbour, its part of the others' weight.
  std::vector<std::int32_t> deferred_;
  std::vector<Vertex> nominees_;
  std::vector<Entry> cavity_;
};

}  // namespace corrmatch::guided
