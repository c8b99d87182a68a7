// Tables as people save them: finding the separator, the header and the columns. Edge lists, seeds,
// truth, similarity and matches all come through here.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "corrmatch/io.hpp"
#include "io/column_names.hpp"
#include "io/rows.hpp"

namespace corrmatch::io {

/// Title rows that may stand above a header.
inline constexpr int max_title_rows = 10;

/// The rows of the whole text, split at the `separator` option or else at the one that fits best.
Rows open_rows(const Text& text, const std::string& separator);

struct Header {
  std::vector<std::string> titles;  ///< As typed.
  std::vector<std::string> names;   ///< Their plain names.

  Header() = default;
  explicit Header(const Rows& row);

  /// The column of the first of the space-separated `wanted` that is there.
  std::optional<std::size_t> find(std::string_view wanted) const;
  /// The columns of two vertices, if their names say so without a look at the rows.
  std::optional<Ends> ends() const;
};

struct Table {
  Rows rows;      ///< Before the first row of data.
  Header header;  ///< Without names if there is none.
  std::size_t first = 0;
  std::size_t second = 1;
  std::int64_t title_rows = 0;         ///< Passed over, above the header.
  bool named = false;                  ///< The header says which columns the ends are.
  std::optional<std::size_t> joint{};  ///< If `first` is "x (kind) y", the column of the kind.

  /// The column that an option gives by name or number.
  std::size_t column(const std::string& choice) const;
};

/// Finds the header by `options.header`, `options.columns` and the documented names.
Table open_table(Rows rows, const ReadOptions& options);

/// Whether the first row of a table with no header differs from the rest as a header would.
bool begins_like_header(const Table& table);

}  // namespace corrmatch::io
