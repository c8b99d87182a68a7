// The part of an answer that a page can hold: rows with their names, neighbours and alternatives,
// as JSON of a few megabytes at most. Stores keep it, so docs/report.md gives its fields.
#pragma once

#include <span>
#include <string>

#include "corrmatch/align.hpp"
#include "corrmatch/match.hpp"

namespace corrmatch::io {

std::string excerpt_json(const Input& input, const Result& result);
std::string excerpt_json(std::span<const Graph> graphs, std::span<const std::string> labels,
                         const Alignment& alignment);

}  // namespace corrmatch::io
