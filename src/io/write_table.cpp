#include "io/write_table.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <cmath>

#include "io/atomic_file.hpp"
#include "io/rows.hpp"

namespace corrmatch::io {
namespace {

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) result.append(c == '"' ? 2 : 1, c);
  return result + '"';
}

/// Whether a spreadsheet would take the name for a number, a date, a truth value or a formula.
bool spreadsheet_alters(std::string_view name) {
  const auto is_letter = [](unsigned char c) { return c >= 0x80 || std::isalpha(c) != 0; };
  if (name.empty() || !is_letter(name.front())) return true;
  const std::string word = lower(name);
  const bool dated = word.find_first_of("0123456789") != std::string::npos &&
                     is_among(word.substr(0, 3), "jan feb mar apr may jun jul aug sep oct nov dec");
  return dated || is_among(word, "true false");
}

enum class Style {
  edges,        ///< Read back with no graph at hand, so anything that could mislead is quoted.
  pairs,        ///< Tab-separated, and read back against the graphs' names.
  spreadsheet,  ///< CSV in which a name that would be altered is the text formula ="007".
};

class RowWriter {
 public:
  RowWriter(const TextSink& sink, char separator, Style style)
      : sink_(sink), separator_(separator), style_(style) {}

  void raw(std::string_view text) {
    buffer_.append(text);
    buffer_.push_back(separator_);
  }

  void name(std::string_view text) {
    if (style_ == Style::spreadsheet) {
      raw(in_quotes(spreadsheet_alters(text) ? fmt::format("={}", in_quotes(text)) : text));
    } else if (needs_quotes(text)) {
      raw(in_quotes(text));
    } else {
      raw(text);
    }
  }

  void vertex(const Graph& graph, Vertex u) {
    if (!graph.names.empty()) return name(graph.names[u]);
    const fmt::format_int number(u);
    name({number.data(), number.size()});
  }

  template <class Format, class Number>
  void number(const Format& format, Number value) {
    fmt::format_to(std::back_inserter(buffer_), format, value);
    buffer_.push_back(separator_);
  }

  void probability(double value) { number(FMT_COMPILE("{}"), std::round(value * 1e6) / 1e6); }

  void header(std::initializer_list<std::string_view> words) {
    for (const std::string_view word : words) raw(word);
    end_row();
  }

  void end_row() {
    constexpr std::size_t piece = 1 << 16;
    buffer_[buffer_.size() - 1] = '\n';
    if (buffer_.size() >= piece) flush();
  }

  void flush() {
    sink_({buffer_.data(), buffer_.size()});
    buffer_.clear();
  }

 private:
  bool needs_quotes(std::string_view text) const {
    if (text.empty() || text.front() == '"' || text.front() == ' ' || text.back() == ' ')
      return true;
    if (is_comment(text) || (style_ == Style::edges && (is_marked(text) || text.front() == '{'))) {
      return true;
    }
    return std::any_of(text.begin(), text.end(), [&](char c) {
      return c == '\t' || c == '\n' || c == '\r' ||
             (style_ == Style::edges && (c == ' ' || c == ',' || c == ';' || c == '"'));
    });
  }

  const TextSink& sink_;
  char separator_;
  Style style_;
  fmt::memory_buffer buffer_;
};

/// Whether every name is a whole number, which no reader takes for a header or splits.
bool is_numbered(const Graph& graph) {
  return std::all_of(graph.names.text.begin(), graph.names.text.end(),
                     [](char c) { return c >= '0' && c <= '9'; });
}

void write_edges(RowWriter& out, const Graph& graph, const Layer& layer, bool typed) {
  for (Vertex u = 0; u < graph.size(); ++u) {
    for (auto arc = layer.out.offsets[u]; arc < layer.out.offsets[u + 1]; ++arc) {
      if (!graph.directed && layer.out.targets[arc] < u) continue;
      out.vertex(graph, u);
      out.vertex(graph, layer.out.targets[arc]);
      if (graph.weighted) out.number(FMT_COMPILE("{}"), layer.out.weight(arc));
      if (typed) out.name(layer.name);
      out.end_row();
    }
  }
}

/// Tab-separated, or for spreadsheets if the path ends in .csv.
void write_result(const std::filesystem::path& path, const std::function<void(RowWriter&)>& fill) {
  const bool csv = extension_of(path) == "csv";
  write_pieces(path, [&](const TextSink& sink) {
    RowWriter out(sink, csv ? ',' : '\t', csv ? Style::spreadsheet : Style::pairs);
    if (csv) sink("\xef\xbb\xbf");  // Excel takes a CSV for UTF-8 only after a byte-order mark.
    fill(out);
    out.flush();
  });
}

}  // namespace

void write_edge_list(const std::filesystem::path& path, const Graph& graph) {
  const bool typed = graph.layers.size() > 1;
  const bool csv = extension_of(path) == "csv";
  const bool bare = !csv && !typed && !graph.weighted && is_numbered(graph);
  const char separator = csv ? ',' : '\t';
  write_pieces(path, [&](const TextSink& sink) {
    RowWriter out(sink, bare && extension_of(path) != "tsv" ? blanks : separator, Style::edges);
    if (graph.directed) sink("# Directed graph\n");
    if (!bare) {
      out.raw("source");
      out.raw("target");
      if (graph.weighted) out.raw("weight");
      if (typed) out.raw("layer");
      out.end_row();
    }
    for (const Layer& layer : graph.layers) write_edges(out, graph, layer, typed);
    for (Vertex u = 0; u < graph.size(); ++u) {
      if (graph.skeleton.degree(u) > 0) continue;
      out.vertex(graph, u);
      out.end_row();
    }
    out.flush();
  });
}

void write_match(const std::filesystem::path& path, const Graph& a, const Graph& b,
                 std::span<const ScoredPair> rows) {
  write_result(path, [&](RowWriter& out) {
    out.header({"a", "b", "confidence"});
    constexpr std::size_t ahead = 16;  // B's names come in random order, so fetch them early.
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!b.names.empty() && i + 2 * ahead < rows.size()) {
        __builtin_prefetch(&b.names.offsets[rows[i + 2 * ahead].b]);
        __builtin_prefetch(b.names[rows[i + ahead].b].data());
      }
      out.vertex(a, rows[i].a);
      out.vertex(b, rows[i].b);
      out.probability(rows[i].score);
      out.end_row();
    }
  });
}

void write_absences(const std::filesystem::path& path, const Input& input, const Result& result) {
  write_result(path, [&](RowWriter& out) {
    out.header({"graph", "name", "absent"});
    const auto list = [&](const char* side, const Graph& graph, const std::vector<float>& absent) {
      for (Vertex u = 0; u < graph.size(); ++u) {
        out.raw(side);
        out.vertex(graph, u);
        out.probability(absent[u]);
        out.end_row();
      }
    };
    list("a", input.a, result.absent_a);
    list("b", input.b, result.absent_b);
  });
}

void write_naming(const std::filesystem::path& path, std::span<const Graph> graphs,
                  std::span<const std::string> labels, std::span<const Identity> rows) {
  write_result(path, [&](RowWriter& out) {
    for (const std::string& label : labels) out.name(label);
    out.header({"confidence"});
    for (const auto& [vertices, confidence] : rows) {
      for (std::size_t g = 0; g < graphs.size(); ++g) {
        vertices[g] == no_vertex ? out.raw("") : out.vertex(graphs[g], vertices[g]);
      }
      out.probability(confidence);
      out.end_row();
    }
  });
}

void write_truth(const std::filesystem::path& path, const Graph& a, const Graph& b,
                 const Matching& truth) {
  write_pieces(path, [&](const TextSink& sink) {
    RowWriter out(sink, '\t', Style::pairs);
    for (Vertex u = 0; u < a.size(); ++u) {
      if (truth[u] == no_vertex) continue;
      out.vertex(a, u);
      out.vertex(b, truth[u]);
      out.end_row();
    }
    out.flush();
  });
}

}  // namespace corrmatch::io
