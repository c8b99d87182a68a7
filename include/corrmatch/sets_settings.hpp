#pragma once

#include <string>

namespace corrmatch {

/// The constants and devices of the paper's algorithm, for the `sets` engine.
struct SetsSettings {
  std::string preset = "practical";
};

}  // namespace corrmatch
