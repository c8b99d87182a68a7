// What a match says of the attributes.
#pragma once

#include "model/agreement_fit.hpp"
#include "model/problem.hpp"

namespace corrmatch {

class Trial {
 public:
  /// The matching is whole, and was sought with the problem's attributes, whose agreements are
  /// `used`.
  Trial(const Problem& problem, const Columns& table, const Agreements& used,
        const Matching& matching);

  bool is_pilot() const { return pilot_; }
  /// Those that are `proven` already, and those that agree on the rows whose values the search did
  /// not see, or whose own matching has more common edges than chance gives.
  std::vector<bool> proven_columns(std::vector<bool> proven) const;

  // These look at the rows that their edges make surest.
  Agreements fit(const std::vector<bool>& wanted) const {
    return fit_agreements(table_, surest_, wanted);
  }
  std::vector<AttributeFit> describe(const Agreements& agreements) const {
    return describe_agreements(table_, agreements, surest_);
  }
  /// In nats, for a mean pair.
  double information(const Agreements& agreements) const;

 private:
  bool favourites_share_edges() const;

  const Problem& problem_;
  const Columns& table_;
  std::vector<bool> seen_;  ///< For each column.
  bool pilot_;
  std::vector<Pair> surest_;
  std::vector<Pair> surest_hidden_;
};

/// The pairs with equal names, which are the table's last scalars.
std::vector<Pair> namesakes(const Columns& table);

}  // namespace corrmatch
