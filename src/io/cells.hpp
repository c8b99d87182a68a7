// From the cells of a column to an attribute, and back. Tables, GraphML and GML all come here.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "corrmatch/graph.hpp"

namespace corrmatch::io {

/// The cell's number, or NaN for a gap. None for a text, or a code such as 007.
std::optional<double> cell_number(std::string_view cell);

/// Numbers if every cell has one, vectors if every cell has the same count, and otherwise texts.
Attribute attribute_of(std::string name, std::span<const std::string_view> cells);

/// The vertex's value as a cell. Empty for a gap.
std::string cell_of(const Attribute& attribute, Vertex u);

/// Collects the attributes of a file in which each vertex lists its own.
class VertexData {
 public:
  void add(Vertex u, std::string_view name, std::string value);
  /// For the vertices that list none.
  void set_default(std::string_view name, std::string value);

  /// None is evidence unasked. One that only repeats the names is left out.
  std::vector<Attribute> finish(const Names& names, std::vector<std::string>& notes) &&;

 private:
  struct Column {
    std::string name;
    std::string fallback{};
    std::vector<std::pair<Vertex, std::string>> cells{};
  };
  Column& column(std::string_view name);

  std::vector<Column> columns_;
  std::map<std::string, std::size_t, std::less<>> positions_;
};

}  // namespace corrmatch::io
