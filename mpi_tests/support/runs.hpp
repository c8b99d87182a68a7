// A folder with two small pairs in it, and checks on what the program says.
#pragma once

#include <nlohmann/json.hpp>

#include "support/catch.hpp"
#include "support/shell.hpp"

namespace corrmatch::test {

inline int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

class Runs : public Folder {
 public:
  /// The first candidate solves `easy`. The graphs of `hard` are independent.
  static constexpr const char* easy = " match easy/a.edges easy/b.edges --threads 1 ";
  static constexpr const char* hard =
      " match hard/a.edges hard/b.edges --threads 1 --engine dense ";

  Runs() {
    succeeds(program + " generate --n 80 --degree 20 --rho 0.95 --out easy");
    succeeds(program + " generate --n 50 --degree 15 --rho 0 --out hard");
  }

  Outcome succeeds(const std::string& command) const {
    Outcome outcome = run(command);
    INFO(command << "\n" << outcome.err);
    REQUIRE(outcome.status == 0);
    return outcome;
  }

  /// Status 2, and one message, which holds `cause`.
  void refuses(const std::string& command, const std::string& cause) const {
    const Outcome outcome = run(command);
    INFO(command << "\n" << outcome.err);
    CHECK(outcome.status == 2);
    CHECK(occurrences(outcome.err, "corrmatch: ") == 1);
    CHECK(occurrences(outcome.err, cause) >= 1);
  }

  nlohmann::json json(const std::string& name) const { return nlohmann::json::parse(read(name)); }

  /// The data that the report of these stores draws.
  nlohmann::json report(const std::string& stores) const {
    write("chart.js", "// Chart.js v");
    const std::string page = succeeds(program + " report --chart-js chart.js " + stores).out;
    const auto start = page.find('{', page.find("application/json"));
    return nlohmann::json::parse(page.substr(start, page.find("</script>", start) - start));
  }
};

}  // namespace corrmatch::test
