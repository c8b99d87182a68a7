// The `dense` engine: seedless runs of the iteration, then a best-first search over seed sequences.
// Every seeded run starts from the state that a few seedless steps reach, notes the pairs that it
// finds likeliest, and is dropped unless its beliefs take off.
#include "engines/engine.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "engines/dense/extensions.hpp"
#include "engines/dense/iteration.hpp"
#include "engines/dense/prior.hpp"
#include "numeric/assignment.hpp"

namespace corrmatch {
namespace dense {
namespace {

using numeric::Matrix;

enum Variant : std::int32_t {
  searching,  ///< Assumes the weakest correlation that the search can solve.
  plain,      ///< Assumes the weakest that needs no seed, and spends nothing on cycles.
  bold,       ///< Assumes a strong one, which small, sparse and regular graphs need.
};

// The iteration barely depends on the true ρ, as long as that is no less than the one assumed.
constexpr float searching_rho = 0.54F;
constexpr float plain_rho = 0.65F;
constexpr float bold_rho = 0.8F;
/// Beyond this the echo terms make the iteration unstable.
constexpr float greatest_rho = 0.85F;

/// Seedless steps that all seeded runs share. More only add false confidence.
constexpr int shared_steps = 4;
/// The step at which a run's beliefs rank its extensions best.
constexpr int ranking_step = 2;
/// By the length of its sequence, the step at which most runs that will take off have begun to.
/// After it, a run goes on only while its beliefs grow by the factor below.
constexpr std::array<int, 4> patient_steps{24, 21, 14, 11};
constexpr double take_off_growth = 1.15;
constexpr int most_steps = 48;
/// From this share right, seeded matching finds the rest.
constexpr double enough_right = 0.25;

constexpr std::size_t longest_sequence = 6;
constexpr std::size_t first_round = 16;
/// Extensions of a round's sequences are mostly less likely than all of a round this much larger.
/// Powers of two also divide evenly among the usual numbers of ranks.
constexpr std::size_t round_growth = 4;
constexpr std::size_t largest_round = 1 << 16;

/// A search of 10⁵ candidates goes about this far down the list of a sequence of each length.
std::size_t extensions_noted(std::size_t length) {
  if (length == 0) return 16384;
  return length == 1 ? 128 : 24;
}

/// For one channel, or for all together.
float assumed_rho(const Problem& problem, std::int32_t variant) {
  if (variant != searching) return variant == plain ? plain_rho : bold_rho;
  // Small graphs hold no match below ρ = 2 √(log n / n), and the search ends well above that.
  const auto n = static_cast<float>(problem.a.size());
  return std::clamp(3 * std::sqrt(std::log(n) / n), searching_rho, greatest_rho);
}

/// It iterates on the problem's channels, or else on the skeletons alone.
template <bool by_channels>
class Dense final : public Engine {
 public:
  using Engine::Engine;

  std::vector<Candidate> next_round() override {
    if (!std::exchange(opened_, true)) return {{plain}, {searching}, {bold}};
    std::vector<Candidate> round = frontier_.take(round_size_, searching);
    round_size_ = std::min(round_size_ * round_growth, largest_round);
    // Every rank prepares now, and not in whichever round first has work for it.
    if (!round.empty()) share_first_steps();
    return round;
  }

  Attempt run(const Candidate& candidate, Random& /*random*/) override {
    const float rho = rho_of(candidate.variant);
    if (candidate.variant == searching) {
      share_first_steps();
      prior_ = shared_->prior;
      add_seeds(channels_, candidate.seeds, rho, prior_);
      iteration().restore(shared_->state);
    } else {
      start(rho, candidate.variant == bold);
    }
    return iterate(candidate, rho);
  }

  void observe(const Candidate& candidate, std::span<const double> note) override {
    if (!note.empty())
      frontier_.extend(candidate.seeds, extensions(problem_, note, candidate.seeds.size()));
  }

 private:
  struct Shared {
    Matrix prior;
    Iteration::State state;
  };

  float rho_of(std::int32_t variant) {
    if (channels_.empty())
      channels_ = by_channels ? make_channels(problem_)
                              : std::vector<Channel>{{{problem_.a.skeleton, problem_.b.skeleton}}};
    const float share = 1 / std::sqrt(static_cast<float>(channels_.size()));
    if (settings_.rho && variant != bold)
      return std::min(static_cast<float>(*settings_.rho), share * greatest_rho);
    return share * assumed_rho(problem_, variant);
  }

  Iteration& iteration() {
    return iteration_ && !iteration_->is_torn() ? *iteration_ : iteration_.emplace(channels_);
  }

  void start(float rho, bool with_cycles) {
    if (prior_.rows() == 0) prior_ = Matrix(problem_.a.size(), problem_.b.size());
    set_prior(problem_, channels_, rho, prior_);
    if (with_cycles) add_cycles(channels_, rho, prior_);
    iteration().restart();
  }

  void share_first_steps() {
    if (shared_) return;
    const float rho = rho_of(searching);
    start(rho, true);
    for (int step = 0; step < shared_steps; ++step) {
      poll();
      if (iteration_->believe(prior_, problem_.seeds, rho) > enough_right) {
        iteration_->restart();  // The prior alone is nearly enough, and votes could overflow.
        break;
      }
      iteration_->vote(problem_.seeds, rho);
    }
    shared_ = Shared{prior_, iteration_->state()};
  }

  Attempt iterate(const Candidate& candidate, float rho) {
    std::vector<Pair> seeds = problem_.seeds;
    seeds.insert(seeds.end(), candidate.seeds.begin(), candidate.seeds.end());
    const std::size_t length = candidate.seeds.size();
    const auto longest = static_cast<std::size_t>(settings_.seed_length.value_or(longest_sequence));
    const bool extends = candidate.variant == searching && length < longest;
    // With a given length, a shorter sequence runs only to rank its extensions.
    const bool only_ranks = extends && length > 0 && settings_.seed_length;
    const int steps = patient_steps[std::min(length, patient_steps.size() - 1)];

    Attempt attempt;
    double right = 0;
    for (int step = 0; step < most_steps; ++step) {
      poll();
      const double before = std::exchange(right, iteration_->believe(prior_, seeds, rho));
      const bool took_off = right > enough_right && step > 0;
      if (extends && attempt.note.empty() &&
          (step == (length == 0 ? 0 : ranking_step) || took_off)) {
        attempt.note = likeliest_pairs(iteration_->beliefs(), seeds, extensions_noted(length));
        if (only_ranks) return attempt;
      }
      if (took_off || (step >= steps && right < take_off_growth * before)) break;
      iteration_->vote(seeds, rho);
    }
    if (right > enough_right || candidate.variant == plain ||
        (length == 0 && !problem_.profile.like_model && !by_channels)) {
      attempt.matching = numeric::assign(iteration_->beliefs());
    }
    return attempt;
  }

  std::vector<Channel> channels_;
  Frontier frontier_;
  bool opened_ = false;
  std::size_t round_size_ = first_round;
  Matrix prior_;
  std::optional<Iteration> iteration_;
  std::optional<Shared> shared_;
};

template <bool by_channels>
Cost cost(const Problem& problem, const Settings& /*settings*/) {
  const double channels = by_channels ? static_cast<double>(count_channels(problem)) : 1;
  // Ten fixed-point matrices for each channel and a spare, three of floats, and three more for
  // cycles.
  const double bytes_per_pair = (10 * channels + 1) * 2 + 6 * 4;
  const double n = problem.b.size();
  const double degree =
      problem.profile.mean_degree() * (by_channels && problem.objective.weighted() ? 2 : 1);
  const double seconds_per_pair = 4e-9 * channels + 5.5e-11 * degree;
  Cost result{.bytes = bytes_per_pair * n * n,
              .seconds_each = (patient_steps[1] - 2) * problem.a.size() * n * seconds_per_pair};
  if (by_channels) result.remarks.emplace_back("It iterates on direction, layers and weights too.");
  return result;
}

}  // namespace
}  // namespace dense

const Algorithm algorithms::dense{dense::cost<false>, create_engine<dense::Dense<false>>};
const Algorithm algorithms::dense_channels{dense::cost<true>, create_engine<dense::Dense<true>>};

}  // namespace corrmatch
