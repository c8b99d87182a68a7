#include "io/rows.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace corrmatch::io {
namespace {

std::string with_point(std::string_view field) {
  std::string text(field);
  std::replace(text.begin(), text.end(), ',', '.');
  return text;
}

std::optional<double> with_decimal_comma(std::string_view field) {
  if (field.find(',') == std::string_view::npos) return std::nullopt;
  return to_number(with_point(field));
}

/// NetworkX writes a tuple, as in "(0, 1)", without quotes. Returns `first` if there is none.
const char* past_tuple(const char* first, const char* end) {
  constexpr std::ptrdiff_t longest = 100;
  int depth = 0;
  for (const char* at = first; at != end && *at != '\n' && at - first < longest; ++at) {
    if (*at == ' ' && at[-1] != ',') break;
    depth += static_cast<int>(*at == '(') - static_cast<int>(*at == ')');
    if (depth == 0) return at + 1;
  }
  return first;
}

/// As in "1,234".
bool may_group_thousands(std::string_view field) {
  if (field.starts_with('-')) field.remove_prefix(1);
  const std::size_t comma = field.find(',');
  return comma >= 1 && comma <= 3 && field.size() == comma + 4 && field.front() != '0';
}

}  // namespace

bool is_comment(std::string_view text) {
  if (text.starts_with("```")) return true;  // Left by pasting from Markdown.
  return is_marked(text) &&
         (text.size() == 1 || std::string_view(" \t\n#%").find(text[1]) != std::string_view::npos);
}

bool is_numeric(std::string_view field) { return to_number(field) || with_decimal_comma(field); }

bool Rows::next() {
  while (!rest_.empty()) {
    if (rest_.front() == ' ' || (rest_.front() == '\t' && separator_ != '\t')) {
      rest_.remove_prefix(1);
    } else if (is_comment(rest_)) {
      take_line(rest_);
    } else {
      split();
      while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
      if (!fields_.empty()) return true;
    }
  }
  fields_.clear();
  line_ = rest_;
  return false;
}

void Rows::split() {
  unclosed_ = false;
  fields_.clear();
  const char* at = rest_.data();
  const char* const end = at + rest_.size();
  const char separator = separator_;
  const char tab = separator == '\t' ? ' ' : '\t';  // A blank, unless it separates.
  const char other_separator = separator == blanks ? '\t' : separator;
  while (at != end && *at != '\n') {
    if (*at == ' ' || *at == tab) {
      ++at;
      continue;
    }
    const char* first = at;
    if ((*at == '#' || *at == '{') && separator == blanks && !fields_.empty()) {
      // A comment after the fields, or NetworkX's attributes as one field.
      const std::string_view tail(at, std::find(at, end, '\n'));
      const bool attributes = *at == '{' && fields_.size() == 2 && trim(tail).ends_with('}');
      if (attributes) fields_.push_back(trim(tail));
      if (attributes || (*at == '#' && (fields_.size() >= 2 || tail.starts_with("# ")))) {
        at += tail.size();
        break;
      }
    }
    if (*at != '"' || !take_quoted(at, end)) {
      if (*at == '(' && separator == blanks) at = past_tuple(at, end);
      while (at != end && *at != separator && *at != other_separator && *at != '\n') ++at;
      const char* last = at;
      while (last != first && (last[-1] == ' ' || last[-1] == '\t')) --last;
      fields_.emplace_back(first, last);
      if (*first == '"' && (separator == ',' || separator == ';')) {
        unclosed_ |= std::count(first, last, '"') % 2 == 1;
      }
    }
    if (at != end && *at != '\n') ++at;
  }
  line_ = {rest_.data(), at};
  rest_ = {at == end ? end : at + 1, end};
}

bool Rows::take_quoted(const char*& at, const char* end) {
  const char* close = at + 1;
  bool escapes = false;
  for (;; close += 2, escapes = true) {
    close = std::find_if(close, end,
                         [&](char c) { return c == '"' || (c == '\n' && separator_ == blanks); });
    if (close == end || *close != '"') return false;
    if (close + 1 == end || close[1] != '"') break;
  }
  const char* after = close + 1;
  while (after != end && *after != separator_ && (*after == ' ' || *after == '\t')) ++after;
  if (separator_ == blanks && after != close + 1) after = close + 1;
  const bool ends_field = after == end || *after == separator_ || *after == '\n' || *after == '\t';
  if (!ends_field) return false;
  std::string_view field(at + 1, close);
  if (escapes) {
    std::string& plain = unescaped_->emplace_back();
    for (std::size_t i = 0; i < field.size(); i += field[i] == '"' ? 2 : 1) plain += field[i];
    field = plain;
  }
  fields_.push_back(field);
  at = after;
  return true;
}

bool Rows::has_decimal_commas() const {
  if (!decimal_commas_) {
    const auto tells = [](std::string_view field) {
      return with_decimal_comma(field) && !may_group_thousands(field);
    };
    bool found = separator_ == ';';
    for (Rows all(*text_, text_->body(), separator_); !found && all.next();) {
      found = std::any_of(all.fields_.begin(), all.fields_.end(), tells);
    }
    decimal_commas_ = found;
  }
  return *decimal_commas_;
}

double Rows::number(std::size_t column, const char* meaning) const {
  const std::string_view field = trim((*this)[column]);
  if (!with_decimal_comma(field)) return finite_number(*text_, line_, field, meaning);
  if (may_group_thousands(field) && !has_decimal_commas()) {
    fail(
        fmt::format("the comma in the {} {} may mark decimals or thousands. Write numbers with "
                    "a decimal point and no grouping",
                    meaning, cite(field)));
  }
  return finite_number(*text_, line_, with_point(field), meaning);
}

}  // namespace corrmatch::io
