// toml++ parses the file. Here every key and value is checked, so that no trial starts before the
// whole grid is known to be sound.
#include "study/grid.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <boost/algorithm/string/predicate.hpp>
#include <cctype>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <set>

#include "graph/models.hpp"
#include "io/setting_text.hpp"
#include "study/threshold.hpp"

namespace corrmatch::study {
namespace {

constexpr std::size_t most_file_bytes = 16 << 10;  // Real files have a few hundred.
constexpr double most_trials = 1e6;                // Every rank lists them, in about 300 MB.

class Reader {
 public:
  explicit Reader(std::string path) : path_(std::move(path)) {}

  Grid read(const toml::table& file) const {
    check_keys(file, {"n", "degree", "rho", "model", "engine", "repetitions", "seed", "success",
                      "settings", "between"});
    Grid grid;
    grid.settings.threads = 1;  // Trials run side by side, and their times should compare.
    if (const toml::node* node = file.get("repetitions")) {
      grid.repetitions = whole(*node, "repetitions", 1, most_trials);
    }
    if (const toml::node* node = file.get("success")) grid.success = number(*node, "success", 0, 1);
    if (const toml::node* node = file.get("seed")) assign(*node, "seed", &grid.settings.seed);
    if (const toml::node* node = file.get("settings")) read_settings(*node, grid.settings);
    read_cells(file, grid);
    return grid;
  }

 private:
  [[noreturn]] void fail(const toml::node& node, const std::string& cause) const {
    throw InputError(path_, node.source().begin.line, cause);
  }

  /// Puts the node's line and key before the errors of `step`.
  void at(const toml::node& node, std::string_view key, const std::function<void()>& step) const {
    try {
      step();
    } catch (const InputError& error) {
      fail(node, fmt::format("{}: {}", key, error.what()));
    }
  }

  void check_keys(const toml::table& table, const std::vector<std::string>& known) const {
    for (const auto& [key, node] : table) {
      if (std::find(known.begin(), known.end(), key.str()) != known.end()) continue;
      fail(node, fmt::format("unknown key '{}'. The keys here are {}", key.str(),
                             fmt::join(known, ", ")));
    }
  }

  static std::string text_of(const toml::node& node) {
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* value = node.as_integer()) return fmt::to_string(value->get());
    if (const auto* value = node.as_floating_point()) return fmt::to_string(value->get());
    if (const auto* value = node.as_boolean()) return fmt::to_string(value->get());
    throw InputError("expected one number or word");
  }

  /// The items of a list, or the node itself.
  std::vector<const toml::node*> items(const toml::node& node, std::string_view key) const {
    if (!node.is_array()) return {&node};
    std::vector<const toml::node*> all;
    for (const toml::node& item : *node.as_array()) all.push_back(&item);
    if (all.empty()) fail(node, fmt::format("{}: the list is empty", key));
    return all;
  }

  void assign(const toml::node& node, std::string_view key, const Setting::Target& target) const {
    at(node, key, [&] { io::parse_setting(target, text_of(node)); });
  }

  double number(const toml::node& node, std::string_view key, double least, double most) const {
    double value = 0;
    assign(node, key, &value);
    if (value < least || value > most) {
      fail(node, fmt::format("{}: {} is not between {} and {}", key, value, least, most));
    }
    return value + 0.0;  // Not −0, which would print as another cell.
  }

  std::int64_t whole(const toml::node& node, std::string_view key, double least,
                     double most) const {
    std::int64_t value = 0;
    assign(node, key, &value);
    number(node, key, least, most);
    return value;
  }

  /// One number, a list, or a range { from, to, step }.
  std::set<double> numbers(const toml::table& file, std::string_view key, double least,
                           double most) const {
    const toml::node* node = file.get(key);
    if (node == nullptr) throw InputError(path_, fmt::format("the key '{}' is missing", key));
    std::set<double> values;
    const toml::table* range = node->as_table();
    if (range == nullptr) {
      for (const toml::node* item : items(*node, key))
        values.insert(number(*item, key, least, most));
      return values;
    }
    check_keys(*range, {"from", "to", "step"});
    if (range->size() != 3) fail(*node, fmt::format("{}: a range needs from, to and step", key));
    const double from = number(*range->get("from"), key, least, most);
    const double to = number(*range->get("to"), key, from, most);
    const double step = number(*range->get("step"), "step", 0, most);
    const double steps = (to - from) / step + 1e-9;  // So that rounding does not lose the last.
    if (!(steps < most_trials)) fail(*node, fmt::format("{}: the step is too small", key));
    for (int i = 0; i <= steps; ++i) {
      // Twelve digits make 0.1 + 0.2 the same cell as 0.3.
      values.insert(io::parse_number(fmt::format("{:.12g}", from + i * step)));
    }
    return values;
  }

  std::set<std::string> words(const toml::table& file, std::string_view key, const char* fallback,
                              const std::function<void(const std::string&)>& check) const {
    const toml::node* node = file.get(key);
    if (node == nullptr) return {fallback};
    std::set<std::string> values;
    for (const toml::node* item : items(*node, key)) {
      at(*item, key, [&] {
        std::string word = text_of(*item);
        for (char& c : word) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
        check(word);
        values.insert(word);
      });
    }
    return values;
  }

  void read_settings(const toml::node& node, Settings& settings) const {
    if (!node.is_table()) fail(node, "settings must be a table, begun by the line [settings]");
    std::vector<std::string> known;
    for (const Setting& setting : describe(settings)) {
      if (setting.name == "engine" || setting.name == "seed") continue;
      known.push_back(setting.name);
      const toml::node* value = node.as_table()->get(setting.name);
      if (value == nullptr) continue;
      if (std::holds_alternative<std::vector<std::int64_t>*>(setting.target)) {
        for (const auto* item : items(*value, setting.name))
          assign(*item, setting.name, setting.target);
      } else {
        assign(*value, setting.name, setting.target);
      }
    }
    check_keys(*node.as_table(), known);
  }

  static bool is_word(const toml::table& file, std::string_view key, std::string_view word) {
    return boost::iequals(file[key].value_or(std::string()), word);
  }

  std::optional<std::pair<double, double>> threshold_range(const toml::table& file) const {
    const toml::node* node = file.get("between");
    if (!is_word(file, "rho", "threshold")) {
      if (node != nullptr) fail(*node, "between needs rho = \"threshold\"");
      return std::nullopt;
    }
    if (node == nullptr) return std::pair(0.4, 1.0);
    const auto ends = numbers(file, "between", 0, 1);
    if (ends.size() != 2) fail(*node, "between: expected two different correlations");
    return std::pair(*ends.begin(), *ends.rbegin());
  }

  void read_cells(const toml::table& file, Grid& grid) const {
    constexpr double most_vertices = std::numeric_limits<Vertex>::max();
    const auto sizes = numbers(file, "n", 2, most_vertices);
    for (const double n : sizes) {
      if (n != std::floor(n)) fail(*file.get("n"), fmt::format("n: {} is not a whole number", n));
    }
    const bool root = is_word(file, "degree", "sqrt");
    const bool complete = is_word(file, "degree", "all");
    const auto degrees =
        root || complete ? std::set{0.0} : numbers(file, "degree", 0, *sizes.begin() - 1);
    const auto degree_at = [&](double n, double degree) {
      return complete ? n - 1 : root ? std::floor(std::sqrt(n)) : degree;
    };
    grid.threshold_range = threshold_range(file);
    const auto rhos = grid.threshold_range ? std::set{0.0} : numbers(file, "rho", 0, 1);
    const auto models = words(file, "model", "er", [](const std::string& model) {
      draw_pair({model, "", 20, 4, 1}, 1);  // Throws for an unknown name.
    });
    const auto check_engine = [&](const std::string& engine) {
      Settings settings = grid.settings;
      settings.engine = engine;
      validate(settings);
    };
    if (const toml::node* node = file.get("settings");
        node != nullptr && !file.contains("engine")) {
      at(*node, "settings", [&] { check_engine("auto"); });
    }
    const auto engines = words(file, "engine", "auto", check_engine);

    const double trials = static_cast<double>(grid.repetitions) * sizes.size() * degrees.size() *
                          rhos.size() * models.size() * engines.size();
    if (trials > most_trials) {
      throw InputError(path_, fmt::format("the grid has {:.0f} trials, and the limit is {:.0f}",
                                          trials, most_trials));
    }
    for (const std::string& model : models) {
      for (const std::string& engine : engines) {
        for (const double n : sizes) {
          for (const double degree : degrees) {
            for (const double rho : rhos) {
              grid.cells.push_back(
                  {model, engine, static_cast<std::int64_t>(n), degree_at(n, degree), rho});
            }
          }
        }
      }
    }
  }

  std::string path_;
};

}  // namespace

std::vector<Trial> Grid::missing(const Outcomes& outcomes, std::int64_t part,
                                 std::int64_t parts) const {
  std::vector<Trial> all;
  for (const Cell& cell : cells) {
    if (threshold_range && part_of({cell}, parts) == part) {
      std::ranges::move(next_trials(cell, repetitions, *threshold_range, outcomes, success),
                        std::back_inserter(all));
    }
    for (std::int64_t repetition = 0; repetition < repetitions && !threshold_range; ++repetition) {
      const Trial trial{cell, repetition};
      if (part_of(trial, parts) == part && !outcomes.contains(trial)) all.push_back(trial);
    }
  }
  return all;
}

std::string read_grid_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(most_file_bytes + 1, '\0');
  if (file) file.read(text.data(), std::ssize(text));
  if (file.good()) {
    throw InputError(path, fmt::format("a study file has at most {} bytes", most_file_bytes));
  }
  if (!file.eof()) throw InputError(path, fmt::format("cannot read it: {}", std::strerror(errno)));
  text.resize(file.gcount());
  return text;
}

Grid parse_grid(const std::string& text, const std::string& path) {
  try {
    return Reader(path).read(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw InputError(path, error.source().begin.line,
                     fmt::format("this is not TOML in UTF-8. {}", error.description()));
  }
}

}  // namespace corrmatch::study
