// Names are compared byte by byte, so two that look alike may be two vertices.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "corrmatch/graph.hpp"

namespace corrmatch::io {

/// The usual spelling of a name that has another: "7" for "7.0", and Unicode's composed form.
std::optional<std::string> usual_spelling(std::string_view name);

/// A note on the names that are another name spelled differently. Empty if there are none.
std::string note_on_spellings(const Names& names);

}  // namespace corrmatch::io
