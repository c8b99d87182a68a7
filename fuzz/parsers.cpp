// The libFuzzer target for the parser that CORRMATCH_PARSER names: a `--format`, `auto`, `pairs` or
// `vertices`. The first byte chooses the options, and the rest is the file. Any outcome but a
// result or an `InputError` is a finding.
#include <cstdlib>

#include "io/formats/formats.hpp"
#include "io/pairs.hpp"
#include "io/vertex_table.hpp"

using namespace corrmatch;

namespace {

/// A count of 10^4 to 10^6 vertices is allowed and slow, and reaches no new code.
bool has_large_count(std::string_view text) {
  int digits = 0;
  for (const char c : text) {
    const bool is_digit = c >= '0' && c <= '9';
    if (!is_digit && digits >= 5 && digits <= 7) return true;
    digits = is_digit && (digits > 0 || c != '0') ? digits + 1 : 0;
  }
  return digits >= 5 && digits <= 7;
}

void parse(const std::string& parser, unsigned flags, std::string bytes) {
  static const Graph graph = io::parse_graph("g", "1 2\n2 3\nx #y\n", {}).graph;
  if (parser == "pairs") {
    const io::PairReader reader(graph, graph, {}, (flags & 16) != 0);
    reader.parse(io::Text("p", std::move(bytes)), static_cast<io::PairKind>(flags % 3));
    return;
  }
  if (parser == "vertices") {
    Graph copy = graph;
    io::parse_vertices(io::Text("v", std::move(bytes)), copy);
    return;
  }
  const auto choice = [&](int shift) {
    return (flags >> shift & 1) != 0 ? std::optional((flags >> shift & 2) != 0) : std::nullopt;
  };
  io::parse_graph("g", std::move(bytes),
                  {.format = parser == "auto" ? "" : parser,
                   .directed = choice(0),
                   .weighted = choice(2),
                   .layers = (flags & 16) != 0,
                   .header = choice(6)});
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const parser = std::getenv("CORRMATCH_PARSER");
  if (size == 0) return 0;
  std::string bytes(data + 1, data + size);
  if (has_large_count(bytes)) return 0;
  try {
    parse(parser != nullptr ? parser : "auto", data[0], std::move(bytes));
  } catch (const InputError&) {
    return 0;  // A refusal is a right answer.
  }
  return 0;
}
