#include "corrmatch/attributes.hpp"

#include <cmath>

#include "corrmatch/error.hpp"

namespace corrmatch {

Attribute text_attribute(std::string name, std::span<const std::string> texts) {
  std::vector<std::uint64_t> offsets{0};
  std::vector<char> bytes;
  for (const std::string& text : texts) {
    bytes.insert(bytes.end(), text.begin(), text.end());
    offsets.push_back(bytes.size());
  }
  return {.name = std::move(name), .texts = {std::move(offsets), std::move(bytes)}};
}

Attribute number_attribute(std::string name, Array<double> numbers, std::int32_t width) {
  return {.name = std::move(name), .numbers = std::move(numbers), .width = width};
}

void set_attribute(Graph& graph, Attribute attribute) {
  if (attribute.name.empty()) throw InputError("an attribute has no name");
  const auto size = static_cast<std::size_t>(graph.size());
  const bool fits =
      attribute.is_text()
          ? attribute.texts.offsets.size() == size + 1 && attribute.numbers.empty()
          : attribute.width >= 1 && attribute.numbers.size() == size * attribute.width;
  if (!fits) {
    throw InputError("the attribute '" + attribute.name + "' needs one value for each of " +
                     std::to_string(size) + " vertices");
  }
  if (std::ranges::any_of(attribute.numbers, [](double x) { return std::isinf(x); }))
    throw InputError("the attribute '" + attribute.name + "' has an infinite number");
  const auto place = std::ranges::find(graph.attributes, attribute.name, &Attribute::name);
  (place == graph.attributes.end() ? graph.attributes.emplace_back() : *place) =
      std::move(attribute);
}

const Attribute* find_attribute(const Graph& graph, std::string_view name) {
  const auto place = std::ranges::find(graph.attributes, name, &Attribute::name);
  return place == graph.attributes.end() ? nullptr : &*place;
}

}  // namespace corrmatch
