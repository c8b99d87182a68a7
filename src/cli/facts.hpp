// Named figures, printed for a person or as JSON.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace corrmatch::cli {

struct Fact {
  std::string name;
  std::variant<bool, std::int64_t, double, std::string, std::vector<std::string>> value;
};

void print_facts(const std::vector<Fact>& facts, bool json);

}  // namespace corrmatch::cli
