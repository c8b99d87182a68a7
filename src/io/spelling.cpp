#include "io/spelling.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <memory>

#include "io/name_table.hpp"
#include "io/text.hpp"

namespace corrmatch::io {

std::optional<std::string> usual_spelling(std::string_view name) {
  if (name.ends_with(".0") && to_integer(name.substr(0, name.size() - 2))) {
    return std::string(name.substr(0, name.size() - 2));
  }
  // Nothing composes below the combining accents, which begin with this byte.
  if (std::ranges::all_of(name, [](unsigned char c) { return c < 0xcc; })) return std::nullopt;
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(name.data()), std::ssize(name), &bytes,
                   static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE));
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  if (size < 0) return std::nullopt;
  std::string composed(bytes, bytes + size);
  return composed == name ? std::nullopt : std::optional(std::move(composed));
}

std::string note_on_spellings(const Names& names) {
  const auto count = static_cast<Vertex>(names.offsets.size()) - 1;
  NameTable usual;
  std::vector<Vertex> unusual;
  for (Vertex u = 0; u < count; ++u) {
    const auto spelling = usual_spelling(names[u]);
    if (spelling && usual.add(*spelling) == std::ssize(unusual)) unusual.push_back(u);
  }
  std::int64_t twins = 0;
  std::string example;
  for (Vertex u = 0; u < count && !unusual.empty(); ++u) {
    const Vertex found = usual.find(names[u]);
    if (found == no_vertex || twins++ > 0) continue;
    example = fmt::format("{} and {}{}", cite(names[u]), cite(names[unusual[found]]),
                          to_integer(names[u]) ? "" : " (composed and decomposed Unicode)");
  }
  if (twins == 0) return "";
  return fmt::format("names that are spelled in two ways, and so are two vertices: {}, such as {}",
                     twins, example);
}

}  // namespace corrmatch::io
