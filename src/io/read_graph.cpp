// Choosing a file's parser.
#include "io/formats/formats.hpp"
#include "io/table.hpp"

namespace corrmatch {

GraphFile io::parse_graph(const std::string& file, std::string bytes, const ReadOptions& options) {
  Draft draft(file, options);
  std::string format;
  {
    const Text text(file, std::move(bytes));
    format = parse_edge_list(open_rows(text, options.separator), draft);
  }
  return std::move(draft).finish(format);
}

GraphFile read_graph(const std::filesystem::path& path, const ReadOptions& options) {
  return io::parse_graph(io::display_name(path), io::read_bytes(path), options);
}

}  // namespace corrmatch
