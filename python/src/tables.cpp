// Data frames: which columns make the edges, by the rules for files, and the numbering of their
// ends. Vertices are numbered in order of first appearance, so a frame gives its file's match.
#include <charconv>

#include "bindings.hpp"
#include "graph/huge_pages.hpp"
#include "graph/random.hpp"
#include "io/edge_columns.hpp"
#include "io/formats/formats.hpp"
#include "io/name_table.hpp"

namespace corrmatch::python {
namespace {

constexpr const char* frame_name = "the DataFrame";
/// Rows in flight: about what a core's miss queues hold.
constexpr std::size_t ahead = 16;

/// `top` is the frame's first rows, with tabs between the fields.
io::EdgeColumns edge_columns(std::string top, const ReadOptions& options) {
  const io::Text text(frame_name, std::move(top));
  const io::Table table = io::open_table(io::open_rows(text, "tab"), options);
  io::check_ends(table, options);
  return io::choose_edge_columns(table, options, false);
}

/// Whole numbers from a narrow range, by their place in it.
class DenseNumbering {
 public:
  DenseNumbering(std::int64_t least, std::size_t range)
      : least_(least), numbers_(huge_vector(range, no_vertex)) {}
  [[gnu::always_inline]] void prefetch(std::int64_t id) const {
    __builtin_prefetch(&numbers_[id - least_]);
  }
  Vertex& operator()(std::int64_t id, std::size_t) { return numbers_[id - least_]; }

 private:
  std::int64_t least_;
  std::vector<Vertex> numbers_;
};

/// Any whole numbers, by open addressing.
class SparseNumbering {
  struct Slot {
    std::int64_t id = 0;
    Vertex number = no_vertex;
  };

 public:
  /// A probe often runs on into the next cache line.
  [[gnu::always_inline]] void prefetch(std::int64_t id) const {
    __builtin_prefetch(&slots_[home(id)]);
    __builtin_prefetch(&slots_[(home(id) + 3) & (slots_.size() - 1)]);
  }
  /// `count` have a number so far.
  Vertex& operator()(std::int64_t id, std::size_t count) {
    if (count * 2 > slots_.size()) grow();
    return slot(id).number;
  }

 private:
  /// From the hash's top bits, so that growing writes the slots in order.
  std::size_t home(std::int64_t id) const { return scramble(id) >> shift_; }
  Slot& slot(std::int64_t id) {
    std::size_t at = home(id);
    while (slots_[at].number != no_vertex && slots_[at].id != id)
      at = (at + 1) & (slots_.size() - 1);
    slots_[at].id = id;
    return slots_[at];
  }
  void grow() {
    --shift_;
    for (const Slot& old : std::exchange(slots_, huge_vector<Slot>(slots_.size() * 2))) {
      if (old.number != no_vertex) slot(old.id).number = old.number;
    }
  }

  int shift_ = 54;
  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << (64 - shift_));
};

using Column = std::span<const std::int64_t>;

template <class Numbering>
std::vector<std::int64_t> number_ends(Column first, Column second, Numbering numbering,
                                      std::vector<Edge>& edges) {
  std::vector<std::int64_t> ids;
  const auto vertex = [&](Column column, std::size_t row) {
    numbering.prefetch(column[std::min(row + ahead, column.size() - 1)]);
    Vertex& number = numbering(column[row], ids.size());
    if (number == no_vertex) {
      number = static_cast<Vertex>(ids.size());
      ids.push_back(column[row]);
    }
    return number;
  };
  for (std::size_t row = 0; row < first.size(); ++row)
    edges.push_back({vertex(first, row), vertex(second, row)});
  return ids;
}

Names names_of(const std::vector<std::int64_t>& ids) {
  std::vector<std::uint64_t> offsets{0};
  std::vector<char> text;
  reserve_huge(offsets, ids.size() + 1);
  std::array<char, 20> digits{};
  if (!ids.empty()) {
    const auto length = std::to_chars(digits.begin(), digits.end(), ids.back()).ptr - digits.data();
    reserve_huge(text, ids.size() * (length + 1));
  }
  for (const std::int64_t id : ids) {
    text.insert(text.end(), digits.data(), std::to_chars(digits.begin(), digits.end(), id).ptr);
    offsets.push_back(text.size());
  }
  return {std::move(offsets), std::move(text)};
}

EdgeList with_room_for(std::int64_t first_rows, std::int64_t second_rows) {
  if (first_rows != second_rows || first_rows > max_arcs / 2) {
    throw InputError(frame_name,
                     "it has more rows than the limit of " + std::to_string(max_arcs / 2));
  }
  EdgeList list;
  reserve_huge(list.edges, first_rows);
  return list;
}

/// The edges, and the number that each vertex had.
std::pair<EdgeList, Flat<std::int64_t>> edges_of_integers(const Flat<std::int64_t>& first,
                                                          const Flat<std::int64_t>& second) {
  EdgeList list = with_room_for(first.size(), second.size());
  std::vector<std::int64_t> ids;
  if (first.size() > 0) {
    const Column from = span_of(first);
    const Column to = span_of(second);
    const py::gil_scoped_release released;
    std::int64_t least = from[0];
    std::int64_t most = least;
    // Ids of 18 digits end the look at once.
    const auto range = [&] {
      return static_cast<std::uint64_t>(most) - static_cast<std::uint64_t>(least);
    };
    const std::size_t narrow = 4 * from.size();
    for (std::size_t row = 0; row < from.size() && range() < narrow; ++row) {
      least = std::min({least, from[row], to[row]});
      most = std::max({most, from[row], to[row]});
    }
    ids = range() < narrow ? number_ends(from, to, DenseNumbering(least, range() + 1), list.edges)
                           : number_ends(from, to, SparseNumbering(), list.edges);
    list.vertices = static_cast<Vertex>(ids.size());
    list.names = names_of(ids);
  }
  return {std::move(list), array_of(ids)};
}

/// Of two contiguous arrays of objects. None unless each is a `str` with something in it.
std::optional<EdgeList> edges_of_texts(const py::array& first, const py::array& second) {
  for (const py::array& column : {first, second}) {
    if (column.dtype().kind() != 'O' || (column.flags() & py::array::c_style) == 0)
      return std::nullopt;
  }
  EdgeList list = with_room_for(first.size(), second.size());
  const auto rows = static_cast<std::size_t>(first.size());
  const std::array columns{static_cast<PyObject* const*>(first.data()),
                           static_cast<PyObject* const*>(second.data())};
  io::NameTable table;
  std::array<std::string_view, 2 * ahead> names;
  std::array<Vertex, 2 * ahead> numbers{};
  for (std::size_t row = 0; row < rows;) {
    std::size_t count = 0;
    for (; row < rows && count < names.size(); ++row) {
      for (PyObject* const* column : columns) {
        const auto* later = reinterpret_cast<const char*>(column[std::min(row + ahead, rows - 1)]);
        __builtin_prefetch(later);
        __builtin_prefetch(later + sizeof(PyASCIIObject));
        Py_ssize_t size = 0;
        const char* text = PyUnicode_CheckExact(column[row])
                               ? PyUnicode_AsUTF8AndSize(column[row], &size)
                               : nullptr;
        if (text == nullptr || size == 0) {
          PyErr_Clear();
          return std::nullopt;
        }
        names[count++] = {text, static_cast<std::size_t>(size)};
      }
    }
    table.add(std::span(names).first(count), numbers);
    for (std::size_t i = 0; i < count; i += 2) list.edges.push_back({numbers[i], numbers[i + 1]});
  }
  list.vertices = table.size();
  list.names = std::move(table).release();
  return list;
}

}  // namespace

void bind_tables(py::module_& module) {
  using io::EdgeColumns;
  py::class_<EdgeColumns>(module, "EdgeColumns")
      .def(py::init(&edge_columns))
      .def_readonly("first", &EdgeColumns::first)
      .def_readonly("second", &EdgeColumns::second)
      .def_readonly("weight", &EdgeColumns::weight)
      .def_readonly("layer", &EdgeColumns::layer)
      .def_readonly("direction", &EdgeColumns::direction)
      .def_readonly("directed", &EdgeColumns::directed)
      .def_readonly("dashes", &EdgeColumns::dashes)
      .def_readonly("repeats", &EdgeColumns::repeats)
      .def("note", [](const EdgeColumns& taken) { return decoded(taken.note); })
      .def("needs_parsing",
           [](const EdgeColumns& taken) { return taken.joint || !taken.weight_label.empty(); });
  module.def("edges_of_integers", edges_of_integers).def("edges_of_texts", edges_of_texts);
  module.def("parse_table", [](std::string text, const ReadOptions& options) {
    GraphFile file = io::parse_graph(frame_name, std::move(text), options);
    return std::pair(std::move(file.graph), decoded(file.notes));
  });
  module.def("named_ends", [](const Texts& titles) {
    const auto ends = io::find_ends(titles);
    return ends ? std::optional(std::pair(ends->first, ends->second)) : std::nullopt;
  });
}

}  // namespace corrmatch::python
