// What the names of a table's columns mean. No database has a reader of its own: these words are
// all that we know of them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace corrmatch::io {

// Lists of plain names, the likeliest first.

/// Weights, beside those of every format.
inline constexpr std::string_view count_names =
    "syncount synapsecount synapses nsynapses numsynapses nsyn syn count counts";
/// A weight, though the rows of one edge do not add up.
inline constexpr std::string_view sure_score_names = "combinedscore";
/// The same, but only on request.
inline constexpr std::string_view score_names =
    "score confidence confidencevalues confidencevalue confidencescore miscore probability "
    "similarity";
/// Edge types, beside those of every format.
inline constexpr std::string_view kind_names =
    "interactiontype interactiontypes experimentalsystem neuropil roi";

/// The form in which names are compared: lower-case letters and digits.
std::string plain_name(std::string_view title);

/// Whether the word names a column more often than a vertex.
bool is_column_word(std::string_view title);

/// Two columns whose names differ only in a pair of marks, as "pre_root_id" and "post_root_id".
struct Ends {
  std::size_t first = 0;
  std::size_t second = 1;
  std::string stem{};     ///< The plain name without its mark.
  bool serial = false;    ///< The marks are such as 1 and 2, which vertices' names have too.
  bool known = false;     ///< The stem is empty, or has a word for a vertex.
  bool directed = false;  ///< The marks say so.
};

/// The likeliest pair. None if there is none, or if several are as unlikely.
std::optional<Ends> find_ends(std::span<const std::string> titles);

}  // namespace corrmatch::io
