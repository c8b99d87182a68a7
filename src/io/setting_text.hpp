// Settings as text, the same on the command line, in study files and in the store.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "corrmatch/settings.hpp"

namespace corrmatch::io {

/// The value, with commas between the items of a list. None when it is not set.
std::optional<std::string> setting_text(const Setting::Target& target);

/// Sets the value, or appends to a list. Throws `InputError` with the cause alone.
void parse_setting(const Setting::Target& target, std::string_view text);

/// A finite number, and a whole one, which may be written as 1e6. They throw likewise.
double parse_number(std::string_view text);
std::int64_t parse_whole_number(std::string_view text);

}  // namespace corrmatch::io
