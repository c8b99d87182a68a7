// The vertex attributes of both graphs, in the form in which they are compared. A *place* counts
// the vertices of A and then those of B.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "corrmatch/settings.hpp"
#include "model/constraint.hpp"

namespace corrmatch {

struct Column {
  enum Kind {
    category,  ///< Values are equal or not.
    number,    ///< They can also be near, by their ranks.
    vector,    ///< Embeddings and bags of words, which are compared by their cosine.
  };
  std::string name;
  Kind kind = category;
  bool is_names = false;
  Vertex distinct = 0;  ///< Values, in B.
};

/// Of unit length, or NaN throughout for a gap.
struct Vectors {
  std::size_t width = 0;  ///< A multiple of `Columns::lanes`.
  std::vector<float> entries;
  float usual_cosine = 0;  ///< Of two random vertices.
  float cosine_deviation = 1;

  const float* of(Vertex place) const { return entries.data() + place * width; }
};

struct Columns {
  static constexpr std::size_t lanes = 8;

  Vertex size_a = 0;
  Vertex size_b = 0;            ///< With the stand-ins, which have gaps everywhere.
  std::vector<Column> columns;  ///< The scalars, and then one for each of `vectors`.
  std::size_t scalars = 0;
  std::size_t stride = 0;  ///< `scalars`, rounded up to whole lanes.
  /// By place. A category's code, the normal score of a number's rank, or NaN for a gap.
  std::vector<float> values;
  /// By place. The vertices of B for each one that has this value.
  std::vector<float> rarities;
  std::vector<Vectors> vectors;
  std::optional<Constraint> constraint;
  std::vector<std::string> notes;

  float value(Vertex place, std::size_t column) const { return values[place * stride + column]; }
  float rarity(Vertex place, std::size_t column) const { return rarities[place * stride + column]; }
  Vertex stand_ins() const { return constraint ? constraint->stand_ins() : 0; }
};

/// `a` is no larger than `b`, and is the user's B if `swapped`. Null when the settings leave
/// nothing to compare. Throws `InputError` for an attribute that is asked for and is not there.
std::shared_ptr<const Columns> make_columns(const Graph& a, const Graph& b, bool swapped,
                                            const Settings& settings);

/// The graph's attribute of this name, or else of this name in another letter case.
const Attribute* attribute_named(const Graph& graph, std::string_view name);

/// Whole values of attributes, one after another. A number is the same as its text.
Codes code_values(std::span<const Attribute* const> attributes, std::span<const Vertex> sizes);

/// The vertices' names as an attribute.
Attribute names_of(const Graph& graph);

}  // namespace corrmatch
