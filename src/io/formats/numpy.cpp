// NumPy's .npy as a dense adjacency matrix, and SciPy's .npz, a zip of them, as a sparse one.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "io/formats/entries.hpp"
#include "io/formats/formats.hpp"

namespace corrmatch::io {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
double load(const char* bytes) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<double>(value);
}

using Loader = double (*)(const char*);

Loader loader_for(std::string_view type) {
  const std::pair<std::string_view, Loader> loaders[] = {
      {"b1", load<std::uint8_t>},  {"u1", load<std::uint8_t>},  {"i1", load<std::int8_t>},
      {"u2", load<std::uint16_t>}, {"i2", load<std::int16_t>},  {"u4", load<std::uint32_t>},
      {"i4", load<std::int32_t>},  {"u8", load<std::uint64_t>}, {"i8", load<std::int64_t>},
      {"f4", load<float>},         {"f8", load<double>}};
  for (const auto& [name, loader] : loaders) {
    if (name == type) return loader;
  }
  return nullptr;
}

/// In "{'shape': (3, 3), ...}", the text between the next `open` and `close` after the key.
std::string_view npy_field(std::string_view header, std::string_view key, char open, char close) {
  for (const std::string_view mark : {key, std::string_view(&open, 1)}) {
    const std::size_t found = header.find(mark);
    if (found == std::string_view::npos) return {};
    header.remove_prefix(found + mark.size());
  }
  return trim(header.substr(0, header.find(close)));
}

/// The header and the data of a .npy file.
std::pair<std::string_view, std::string_view> npy_parts(const std::string& file,
                                                        std::string_view bytes) {
  if (bytes.size() < 12 || !bytes.starts_with("\x93NUMPY"))
    throw InputError(file, "this is not a .npy file");
  const std::size_t start = bytes[6] == 1 ? 10 : 12;
  const auto length = static_cast<std::size_t>(start == 10 ? load<std::uint16_t>(&bytes[8])
                                                           : load<std::uint32_t>(&bytes[8]));
  const std::string_view header = bytes.substr(start, length);
  return {header, bytes.substr(start + header.size())};
}

/// An array of numbers, in the order of the file.
class Numbers {
 public:
  Numbers(const std::string& file, std::string_view bytes) {
    std::tie(header_, data_) = npy_parts(file, bytes);
    const std::string_view type = npy_field(header_, "'descr'", '\'', '\'');
    load_ = type.empty() || type[0] == '>' ? nullptr : loader_for(type.substr(1));
    if (load_ == nullptr) {
      throw InputError(
          file, "the array's type " + cite(type) + " is not read: save it with .astype(float)");
    }
    item_ = type.back() - '0';
  }

  std::int64_t size() const { return std::ssize(data_) / item_; }
  double operator[](std::int64_t i) const { return load_(&data_[i * item_]); }
  std::string_view shape() const { return npy_field(header_, "'shape'", '(', ')'); }
  bool by_columns() const { return npy_field(header_, "'fortran_order'", ':', ',') == "True"; }

 private:
  std::string_view header_;
  std::string_view data_;
  Loader load_ = nullptr;
  std::int64_t item_ = 1;
};

void add_matrix(const std::vector<Entry>& entries, std::int64_t size, Draft& draft) {
  for (const auto [row, column, value] : entries) {
    if (std::isfinite(value)) continue;
    throw InputError(draft.file, fmt::format("the entry [{}, {}] is not finite", row, column));
  }
  draft.number_vertices(static_cast<Vertex>(size), 0);
  add_entries(entries, draft);
}

const Member* find_array(std::span<const Member> members, std::string_view name) {
  const std::string ending = fmt::format("/{}.npy", name);
  const auto found = std::ranges::find_if(
      members, [&](const Member& each) { return each.file.ends_with(ending); });
  return found == members.end() ? nullptr : &*found;
}

/// To SciPy, entries at one place add up, and a stored zero is none.
void sum_repeats(std::vector<Entry>& entries) {
  const auto place = [](const Entry& entry) { return std::pair(entry.row, entry.column); };
  if (!std::ranges::is_sorted(entries, {}, place)) std::ranges::sort(entries, {}, place);
  for (std::size_t i = 1; i < entries.size(); ++i) {
    if (place(entries[i - 1]) == place(entries[i]))
      entries[i].value += std::exchange(entries[i - 1].value, 0);
  }
  std::erase_if(entries, [](const Entry& entry) { return entry.value == 0; });
}

}  // namespace

void parse_npy(std::string_view bytes, Draft& draft) {
  const Numbers array(draft.file, bytes);
  const std::string_view shape = array.shape();
  const std::size_t comma = shape.find(',');
  const std::int64_t size = to_integer(shape.substr(0, comma)).value_or(-1);
  if (size < 0 || size > max_vertices || comma == std::string_view::npos ||
      to_integer(trim(shape.substr(comma + 1))) != size) {
    throw InputError(draft.file,
                     "an adjacency matrix is square, and this array has the shape " + cite(shape));
  }
  if (array.size() != size * size)
    throw InputError(draft.file, "the array's data does not fit its shape");
  const bool by_columns = array.by_columns();
  std::vector<Entry> entries;
  for (Vertex u = 0; u < size; ++u) {
    for (Vertex v = 0; v < size; ++v) {
      const auto value = static_cast<float>(array[u * size + v]);
      if (value != 0) entries.push_back(by_columns ? Entry{v, u, value} : Entry{u, v, value});
    }
  }
  add_matrix(entries, size, draft);
}

bool is_sparse_npz(std::span<const Member> members) {
  return find_array(members, "shape") != nullptr && find_array(members, "format") != nullptr;
}

void parse_sparse_npz(std::span<const Member> members, Draft& draft) {
  const auto require = [&](bool holds, const char* cause = "its arrays do not fit each other") {
    if (!holds)
      throw InputError(draft.file, fmt::format("this is not a whole sparse matrix: {}", cause));
  };
  const auto array = [&](std::string_view name) {
    const Member* member = find_array(members, name);
    require(member != nullptr, "an array is missing");
    return Numbers(member->file, member->bytes);
  };
  std::string format(npy_parts(draft.file, find_array(members, "format")->bytes).second);
  std::erase(format, '\0');
  if (!is_among(format, "csr csc coo")) {
    throw InputError(draft.file, "SciPy's format " + cite(format) +
                                     " is not read: save the matrix with .tocsr()");
  }
  const Numbers shape = array("shape");
  const Numbers values = array("data");
  require(shape.size() == 2 && shape[0] >= 0 && shape[0] <= max_vertices,
          "its shape is not that of a graph");
  if (shape[0] != shape[1]) {
    throw InputError(draft.file, fmt::format("an adjacency matrix is square, and this is {} by {}",
                                             shape[0], shape[1]));
  }
  const auto size = static_cast<std::int64_t>(shape[0]);
  const auto vertex = [&](double index) {
    require(index >= 0 && index < static_cast<double>(size), "an index is outside its shape");
    return static_cast<Vertex>(index);
  };
  std::vector<Entry> entries;
  entries.reserve(values.size());
  const Numbers columns = array(format == "coo" ? "col" : "indices");
  require(columns.size() == values.size());
  const auto add = [&](Vertex row, std::int64_t i) {
    entries.push_back({row, vertex(columns[i]), static_cast<float>(values[i])});
  };
  if (format == "coo") {
    const Numbers rows = array("row");
    require(rows.size() == values.size());
    // Vertices without edges take no room here, so a tiny file could ask for gigabytes.
    constexpr std::int64_t free_vertices = 1'000'000;
    require(size <= free_vertices + 1000 * values.size(), "it has far more vertices than entries");
    for (std::int64_t i = 0; i < values.size(); ++i) add(vertex(rows[i]), i);
  } else {
    const Numbers offsets = array("indptr");
    require(offsets.size() == size + 1 && offsets[0] == 0);
    for (Vertex u = 0; u < size; ++u) {
      const double end = offsets[u + 1];
      require(end >= offsets[u] && end <= static_cast<double>(values.size()));
      while (static_cast<double>(entries.size()) < end) add(u, std::ssize(entries));
    }
  }
  sum_repeats(entries);
  if (format == "csc") {
    for (Entry& entry : entries) std::swap(entry.row, entry.column);
  }
  add_matrix(entries, size, draft);
}

}  // namespace corrmatch::io
