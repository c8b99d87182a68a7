#include "cli/facts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "io/atomic_file.hpp"

namespace corrmatch::cli {
namespace {

constexpr int name_width = 20;

struct ForPeople {
  std::string operator()(bool value) const { return value ? "yes" : "no"; }
  std::string operator()(std::int64_t value) const { return std::to_string(value); }
  std::string operator()(double value) const { return fmt::format("{:.6g}", value); }
  std::string operator()(const std::string& value) const { return value; }
  std::string operator()(const std::vector<std::string>& lines) const {
    const std::string indent = "\n" + std::string(name_width, ' ');
    return fmt::format("{}", fmt::join(lines, indent));
  }
};

}  // namespace

void print_facts(const std::vector<Fact>& facts, bool json) {
  std::string text;
  if (json) {
    nlohmann::ordered_json object;
    for (const Fact& fact : facts) {
      std::visit([&](const auto& value) { object[fact.name] = value; }, fact.value);
    }
    text = object.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  } else {
    for (const Fact& fact : facts) {
      const std::string value = std::visit(ForPeople(), fact.value);
      if (!value.empty()) text += fmt::format("{:{}}{}\n", fact.name, name_width, value);
    }
  }
  io::write_text({}, text);
}

}  // namespace corrmatch::cli
