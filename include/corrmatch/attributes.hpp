// Making vertex attributes, and reading them from tables. docs/attributes.md is the guide.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch {

/// One text for each vertex, such as its class. An empty one is a gap.
Attribute text_attribute(std::string name, std::span<const std::string> texts);

/// `width` numbers for each vertex, one vertex after another. NaN is a gap.
Attribute number_attribute(std::string name, Array<double> numbers, std::int32_t width = 1);

/// Adds the attribute, in place of any of the same name. Throws `InputError` unless it has a name
/// and a value for each vertex, and no number is infinite.
void set_attribute(Graph& graph, Attribute attribute);

/// The graph's attribute of exactly this name, or null.
const Attribute* find_attribute(const Graph& graph, std::string_view name);

/// Gives the graph the columns of a table with a header and a row for each vertex, which begins
/// with its name. Returns notes for the user. Throws `InputError` with the file, line and cause.
std::vector<std::string> read_vertices(const std::filesystem::path& path, Graph& graph);

}  // namespace corrmatch
