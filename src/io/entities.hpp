#pragma once

#include <string>
#include <string_view>

namespace corrmatch::io {

/// Replaces "&#252;", "&#xfc;" and HTML's names of Latin and Greek letters, such as "&uuml;", with
/// UTF-8. Any other '&' stays.
std::string decode_entities(std::string_view text);

}  // namespace corrmatch::io
