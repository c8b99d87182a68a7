#include "io/setting_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cmath>

#include "corrmatch/error.hpp"

namespace corrmatch::io {
namespace {

template <class T>
bool parse_all(std::string_view text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size();
}

void parse(std::string_view text, std::string& value) { value = text; }
void parse(std::string_view text, double& value) { value = parse_number(text); }
void parse(std::string_view text, std::int64_t& value) { value = parse_whole_number(text); }
void parse(std::string_view text, bool& value) {
  if (text != "true" && text != "false") {
    throw InputError(fmt::format("'{}' is neither true nor false", text));
  }
  value = text == "true";
}
template <class T>
void parse(std::string_view text, std::optional<T>& value) {
  parse(text, value.emplace());
}
template <class T>
void parse(std::string_view text, std::vector<T>& values) {
  parse(text, values.emplace_back());
}

template <class T>
std::optional<std::string> text_of(const T& value) {
  return fmt::to_string(value);
}
template <class T>
std::optional<std::string> text_of(const std::optional<T>& value) {
  return value ? text_of(*value) : std::nullopt;
}
template <class T>
std::optional<std::string> text_of(const std::vector<T>& values) {
  if (values.empty()) return std::nullopt;
  return fmt::format("{}", fmt::join(values, ","));
}

}  // namespace

double parse_number(std::string_view text) {
  double value = 0;
  if (!parse_all(text, value) || !std::isfinite(value)) {
    throw InputError(fmt::format("'{}' is not a number", text));
  }
  return value;
}

std::int64_t parse_whole_number(std::string_view text) {
  if (std::int64_t whole = 0; parse_all(text, whole)) return whole;
  const double value = parse_number(text);
  if (value != std::floor(value) || std::abs(value) >= 0x1p63) {
    throw InputError(fmt::format("'{}' is not a whole number below 2^63", text));
  }
  return static_cast<std::int64_t>(value);
}

std::optional<std::string> setting_text(const Setting::Target& target) {
  return std::visit([](const auto* value) { return text_of(*value); }, target);
}

void parse_setting(const Setting::Target& target, std::string_view text) {
  std::visit([&](auto* value) { parse(text, *value); }, target);
}

}  // namespace corrmatch::io
