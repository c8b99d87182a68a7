#pragma once

#include <string_view>

namespace corrmatch {

/// Such as "0.1.0".
std::string_view version();

}  // namespace corrmatch
