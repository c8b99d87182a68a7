// Splitting text into rows of fields, with CSV's quotes. Empty rows and comments are passed over.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text.hpp"

namespace corrmatch::io {

/// The separator that stands for any run of spaces and tabs.
inline constexpr char blanks = ' ';

/// Whether the text begins with '#' or '%'.
inline bool is_marked(std::string_view text) {
  return !text.empty() && (text.front() == '#' || text.front() == '%');
}

/// Whether the text surely begins a comment. "#tag" does not: it may be a name.
bool is_comment(std::string_view text);

/// A number, with a decimal point or comma.
bool is_numeric(std::string_view field);

/// A cursor. A copy looks ahead without moving the original, and fields outlive their row.
class Rows {
 public:
  Rows(const Text& text, std::string_view part, char separator)
      : text_(&text), rest_(part), separator_(separator) {}

  /// Moves to the next row that has a field, and returns false at the end.
  bool next();
  /// The same where "#tag" and "%tag" are comments too.
  bool next_data() {
    while (next() && doubtful()) continue;
    return size() > 0;
  }

  /// Up to the last field that is not empty.
  std::size_t size() const { return fields_.size(); }
  /// Empty past the end of the row.
  std::string_view operator[](std::size_t column) const {
    return column < fields_.size() ? fields_[column] : line_.substr(line_.size());
  }
  const std::vector<std::string_view>& fields() const { return fields_; }
  /// The row as it stands in the text.
  std::string_view line() const { return line_; }
  std::string_view rest() const { return rest_; }
  char separator() const { return separator_; }
  const Text& text() const { return *text_; }

  /// The row begins like "#tag", so its reader must decide whether it is a comment.
  bool doubtful() const { return is_marked(line_); }

  /// A field of CSV opens a quote and does not close it.
  bool unclosed() const { return unclosed_; }

  /// A field as a number that is finite in single precision.
  double number(std::size_t column, const char* meaning) const;

  [[noreturn]] void fail(const std::string& cause) const { text_->fail(line_, cause); }

 private:
  void split();
  /// If a quoted field begins at `at`, adds it and moves `at` past it.
  bool take_quoted(const char*& at, const char* end);
  bool has_decimal_commas() const;

  const Text* text_;
  std::string_view rest_;
  char separator_;
  std::string_view line_;
  bool unclosed_ = false;
  std::vector<std::string_view> fields_;
  std::shared_ptr<std::deque<std::string>> unescaped_ = std::make_shared<std::deque<std::string>>();
  mutable std::optional<bool> decimal_commas_;
};

}  // namespace corrmatch::io
