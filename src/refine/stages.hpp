// A long candidate as a sequence of stages, each of which changes a matching. The last finished one
// is the candidate's best so far, and is where it continues after a stop.
#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "corrmatch/result.hpp"
#include "graph/random.hpp"

namespace corrmatch::refine {

/// What a stage has to tell the code that follows it.
using Figures = std::array<double, 2>;

/// Runs `work`, which changes `matching` and returns figures. A candidate that continues skips the
/// stages that it had finished, and gets their figures, and with the last of them the matching. So
/// the code between stages may decide by the figures alone. A stage within a stage is plain work.
///
/// Every member of a team runs it, and must reach the same matching and figures.
Figures stage(std::string_view name, Matching& matching, const std::function<Figures()>& work);

/// A stage without figures, which the first member of a team does for all.
void change(std::string_view name, Matching& matching,
            const std::function<Matching(Matching)>& work);

/// Within a long first stage: shows its progress, and makes `matching` the best so far.
void offer(std::string_view name, const Matching& matching);

/// While it lives, the stages on this thread are recorded in `record`, or replayed from it.
class Journal {
 public:
  /// `begun` hears the name of each stage that runs. A team continues from its first member's
  /// record.
  Journal(Unfinished& record, Random& random, std::function<void(std::string_view)> begun);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

 private:
  friend void offer(std::string_view, const Matching&);
  friend Figures stage(std::string_view, Matching&, const std::function<Figures()>&);

  Unfinished& record_;
  Random& random_;
  std::function<void(std::string_view)> begun_;
  std::size_t position_ = 0;
  bool within_stage_ = false;
  Journal* outer_;
};

}  // namespace corrmatch::refine
