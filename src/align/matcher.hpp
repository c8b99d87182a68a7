// Runs an alignment's matches, each on one rank, and keeps them in its store.
#pragma once

#include <functional>
#include <map>

#include "control/stopwatch.hpp"
#include "store/alignment.hpp"
#include "store/claim.hpp"

namespace corrmatch::alignment {

using store::Pairing;

class Matcher {
 public:
  /// Collective. The arguments outlive it. Throws `InputError` for a store that cannot be used.
  Matcher(std::span<const Graph> graphs, const Settings& settings, const AlignOptions& options,
          Communicator& communicator);

  /// Collective. `wanted` have their round and graphs, and `input` is that of each. Returns those
  /// that there was time for, in order, on every rank. About `later` more will follow.
  std::vector<Pairing> run(const std::vector<Pairing>& wanted,
                           const std::function<Input(const Pairing&)>& input, std::int64_t later);

  /// Why no more matches will run, if so.
  std::optional<Ending> interruption() const { return interruption_; }
  std::int64_t resumed() const { return resumed_; }
  double seconds() const { return clock_.seconds(); }

  /// On rank 0. Writes the store, if there is one, with the naming.
  void save(const Alignment& alignment);

 private:
  using Key = std::tuple<std::int32_t, std::int32_t, std::int32_t>;
  static Key key(const Pairing& pairing) { return {pairing.round, pairing.graph, pairing.other}; }

  void open_store();
  void checkpoint(bool is_due);
  std::optional<Ending> reason_to_stop() const;
  /// Returns whether the match was finished.
  bool fill(Pairing& pairing, const Input& input) const;

  std::span<const Graph> graphs_;
  const Settings& settings_;
  const AlignOptions& options_;
  Communicator& communicator_;
  Stopwatch clock_;
  std::optional<store::Claim> claim_;  ///< On rank 0.
  store::StoredAlignment stored_;      ///< Its pairings are on every rank.
  std::optional<Ending> interruption_;
  Progress progress_;
  std::int64_t resumed_ = 0;
  double last_checkpoint_ = 0;
};

}  // namespace corrmatch::alignment
