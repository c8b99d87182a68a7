// The order of the visits, and from the beliefs to a matching.
#pragma once

#include <deque>

#include "engines/guided/visit.hpp"
#include "graph/random.hpp"

namespace corrmatch::guided {

class Propagation {
 public:
  /// `given` pairs are certain. The result does not depend on the number of threads.
  Propagation(const Problem& problem, std::span<const Pair> given, float temper, Random& random);

  /// Goes on until it has made so many visits in all. Returns whether there is more to do.
  bool advance(std::int64_t visits);

  /// The pairs of greatest belief. It may be partial.
  Matching matching() const;

  static double bytes(const Problem& problem);

 private:
  void wake(Vertex u);
  bool refill();
  void commit(Vertex u, const Update& update);
  void set_list(Vertex u, std::span<const Listed> list);
  void learn();

  Beliefs beliefs_;
  std::vector<Visitor> visitors_;
  std::vector<Update> updates_;
  std::vector<std::uint32_t> reverse_;  ///< For each arc of A.
  std::vector<Vertex> order_;           ///< Of a sweep: the rows with the best nominees first.
  std::vector<Vertex> holders_;         ///< For each vertex of B, the row that last believed in it.
  std::vector<float> taken_;            ///< For each vertex of B, the sum of its beliefs.
  std::vector<std::uint8_t> visited_;   ///< How often in this sweep.
  std::vector<bool> waiting_;           ///< It is in the queue, or is given.
  std::deque<Vertex> queue_;
  std::size_t position_ = 0;  ///< In `order_`.
  int sweep_ = 0;
  std::int64_t visits_ = 0;
};

}  // namespace corrmatch::guided
