// A long candidate as a sequence of stages, each of which changes a matching. The last finished one
// is the candidate's best so far, and is where it continues after a stop.
#pragma once

#include <functional>
#include <string_view>

#include "corrmatch/result.hpp"
#include "graph/random.hpp"

namespace corrmatch::refine {

/// Runs `work`, which changes `matching` and returns a figure. A candidate that continues skips the
/// stages that it had finished, and gets their figures and the last matching. So the code between
/// stages may decide by the figures alone. A stage within a stage is plain work.
double stage(std::string_view name, Matching& matching, const std::function<double()>& work);

/// The same for work that has no figure.
void change(std::string_view name, Matching& matching,
            const std::function<Matching(Matching)>& work);

/// While it lives, the stages on this thread are recorded in `record`, or replayed from it.
class Journal {
 public:
  /// `begun` hears the name of each stage that runs.
  Journal(Unfinished& record, Random& random, std::function<void(std::string_view)> begun);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

 private:
  friend double stage(std::string_view, Matching&, const std::function<double()>&);

  Unfinished& record_;
  Random& random_;
  std::function<void(std::string_view)> begun_;
  std::size_t position_ = 0;
  bool within_stage_ = false;
  Journal* outer_;
};

}  // namespace corrmatch::refine
