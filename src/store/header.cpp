#include "store/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corrmatch/error.hpp"
#include "corrmatch/version.hpp"
#include "io/setting_text.hpp"

namespace corrmatch::store {

Header make_header(Kind kind, Settings settings) {
  Header header{kind, std::string(version()), {}, {}};
  for (const Setting& setting : describe(settings)) {
    if (kind == Kind::study && setting.name == "engine") continue;  // Each trial has its own.
    if (const auto text = io::setting_text(setting.target)) header.settings[setting.name] = *text;
  }
  return header;
}

void check_compatible(const Header& stored, const Header& now, const std::filesystem::path& path) {
  std::vector<std::string> differences;
  const auto compare = [&](const std::string& name, std::string_view was, std::string_view is) {
    if (was != is) differences.push_back(fmt::format("{} was {}, and is now {}", name, was, is));
  };
  const auto value = [](const Fields& fields, const std::string& name) {
    return fields.contains(name) ? fields.at(name) : "not set";
  };
  // A run goes on from its best matchings, but the trials of a study must be comparable.
  if (now.kind == Kind::study) compare("corrmatch", stored.program_version, now.program_version);
  for (const auto& [name, text] : now.inputs) compare(name, value(stored.inputs, name), text);
  Settings any;
  for (const Setting& setting : describe(any)) {
    const bool is_run = now.kind != Kind::study;
    if (is_run ? !setting.shapes_candidates : setting.name == "threads") continue;
    if (!now.settings.contains(setting.name) && !stored.settings.contains(setting.name)) continue;
    // A setting that is newer than the store had its default.
    const std::string was = stored.settings.contains(setting.name)
                                ? stored.settings.at(setting.name)
                                : io::setting_text(setting.target).value_or("not set");
    compare((is_run ? "--" : "") + setting.name, was, value(now.settings, setting.name));
  }
  if (differences.empty()) return;
  throw InputError(path,
                   fmt::format("its work does not hold here: {}. Undo that, or name another store",
                               fmt::join(differences, "; ")));
}

}  // namespace corrmatch::store
