#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace corrmatch {

/// Input or settings that cannot be used. The message is written for the user.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& cause) : std::runtime_error(cause) {}
  InputError(const std::string& file, const std::string& cause) : InputError(file + ": " + cause) {}
  InputError(const std::string& file, std::int64_t line, const std::string& cause)
      : InputError(file + ":" + std::to_string(line), cause) {}
};

}  // namespace corrmatch
