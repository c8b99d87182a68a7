#include "io/cells.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <limits>

#include "corrmatch/attributes.hpp"
#include "io/text.hpp"

namespace corrmatch::io {
namespace {

constexpr double gap = std::numeric_limits<double>::quiet_NaN();

/// As R, pandas, SQL and spreadsheets write it.
bool is_gap(std::string_view cell) {
  return cell.empty() || (cell.size() <= 4 && cell.find(' ') == std::string_view::npos &&
                          is_among(cell, "NA N/A n/a #N/A <NA> NaN nan NULL null None \\N"));
}

/// Appends the numbers of "[1, 2]" or "1 2", and returns how many. 0 for anything else.
std::size_t append_vector(std::string_view cell, std::vector<double>& numbers) {
  constexpr std::string_view between = " \t\n,;|[]()";
  const std::size_t first = numbers.size();
  for (std::size_t at = cell.find_first_not_of(between); at != std::string_view::npos;) {
    const std::size_t end = cell.find_first_of(between, at);
    const auto number = cell_number(cell.substr(at, end - at));
    if (!number) return 0;
    numbers.push_back(*number);
    at = cell.find_first_not_of(between, end);
  }
  return numbers.size() - first;
}

std::optional<Attribute> as_vectors(const std::string& name,
                                    std::span<const std::string_view> cells) {
  // Gaps take no room in a file, so a small one could ask for gigabytes.
  constexpr std::size_t numbers_per_byte = 100;
  std::size_t bytes = 0;
  for (const std::string_view cell : cells) bytes += cell.size() + 1;
  std::vector<double> numbers;
  const std::size_t width = append_vector(*std::ranges::find_if_not(cells, is_gap), numbers);
  if (width < 2 || width * cells.size() > numbers_per_byte * bytes) return std::nullopt;
  numbers.clear();
  numbers.reserve(width * cells.size());
  for (const std::string_view cell : cells) {
    if (is_gap(cell)) {
      numbers.insert(numbers.end(), width, gap);
    } else if (append_vector(cell, numbers) != width) {
      return std::nullopt;
    }
  }
  return number_attribute(name, std::move(numbers), static_cast<std::int32_t>(width));
}

}  // namespace

std::optional<double> cell_number(std::string_view cell) {
  constexpr double exact_integers = 0x1p53;
  const auto number = to_number(cell);
  if (!number) {
    const bool missing = is_gap(cell) || cell == "-" || cell == "?" || cell == ".";
    return missing ? std::optional(gap) : std::nullopt;
  }
  if (!std::isfinite(*number)) return gap;
  const bool padded = cell.size() > 1 && cell[0] == '0' && cell[1] >= '0' && cell[1] <= '9';
  const bool rounded =
      std::abs(*number) >= exact_integers && cell.find_first_of(".eE") == std::string_view::npos;
  return padded || rounded ? std::nullopt : number;
}

Attribute attribute_of(std::string name, std::span<const std::string_view> cells) {
  std::vector<double> numbers;
  bool any = false;
  for (const std::string_view cell : cells) {
    const auto number = cell_number(cell);
    if (!number) break;
    numbers.push_back(*number);
    any = any || !std::isnan(*number);
  }
  if (numbers.size() == cells.size() && (any || std::ranges::all_of(cells, is_gap)))
    return number_attribute(std::move(name), std::move(numbers));
  if (auto vectors = as_vectors(name, cells)) return std::move(*vectors);
  std::vector<std::uint64_t> offsets{0};
  std::vector<char> text;
  for (const std::string_view cell : cells) {
    if (!is_gap(cell)) text.insert(text.end(), cell.begin(), cell.end());
    offsets.push_back(text.size());
  }
  return {.name = std::move(name), .texts = {std::move(offsets), std::move(text)}};
}

std::string cell_of(const Attribute& attribute, Vertex u) {
  if (attribute.is_text()) return std::string(attribute.texts[u]);
  const auto numbers = attribute.numbers_of(u);
  if (std::ranges::all_of(numbers, [](double x) { return std::isnan(x); })) return "";
  return attribute.width == 1 ? fmt::format("{}", numbers[0])
                              : fmt::format("[{}]", fmt::join(numbers, ", "));
}

VertexData::Column& VertexData::column(std::string_view name) {
  auto place = positions_.find(name);
  if (place == positions_.end()) {
    place = positions_.emplace(name, columns_.size()).first;
    columns_.push_back({std::string(name)});
  }
  return columns_[place->second];
}

void VertexData::add(Vertex u, std::string_view name, std::string value) {
  if (!name.empty()) column(name).cells.emplace_back(u, std::move(value));
}

void VertexData::set_default(std::string_view name, std::string value) {
  if (!name.empty()) column(name).fallback = std::move(value);
}

std::vector<Attribute> VertexData::finish(const Names& names, std::vector<std::string>& notes) && {
  const std::size_t size = names.offsets.size() - 1;
  // An attribute takes memory for every vertex, however few have it.
  std::size_t room = 20'000'000;
  for (const Column& each : columns_) room += 100 * each.cells.size();
  std::vector<Attribute> attributes;
  std::vector<std::string_view> cells;
  for (const Column& each : columns_) {
    const std::size_t needed = size * (1 + each.fallback.size() / sizeof(double));
    if (needed > room) {
      notes.push_back("the vertex attributes from " + cite(each.name) +
                      " on are too sparse to keep");
      break;
    }
    room -= needed;
    cells.assign(size, trim(each.fallback));
    for (const auto& [u, value] : each.cells) cells[u] = trim(value);
    Vertex u = 0;
    if (std::ranges::all_of(cells, [&](std::string_view cell) { return cell == trim(names[u++]); }))
      continue;
    attributes.emplace_back(attribute_of(each.name, cells)).evidence = false;
  }
  return attributes;
}

}  // namespace corrmatch::io
