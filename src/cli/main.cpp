// Parses the command line for every command, runs the chosen one, and turns what it throws into one
// message and an exit status: 2 for a wrong command line or unusable input, 1 for anything else.
#include <CLI/CLI.hpp>
#include <csignal>

#include "cli/command.hpp"
#include "cli/signals.hpp"
#include "corrmatch/error.hpp"
#include "corrmatch/version.hpp"
#include "io/setting_text.hpp"
#include "parallel/job.hpp"

namespace corrmatch::cli {
namespace {

constexpr int status_failure = 1;
constexpr int status_bad_input = 2;

template <class... T>
bool points_to(const Setting& setting) {
  return (std::holds_alternative<T*>(setting.target) || ...);
}

/// "o,output" becomes "-o,--output", and "directed,!undirected" a flag with its opposite.
std::string dashed(const std::string& names) {
  std::vector<std::string> parts = CLI::detail::split(names, ',');
  for (std::string& part : parts) {
    part.insert(part.front() == '!' ? 1 : 0, part.size() == 1 && parts.size() > 1 ? "-" : "--");
  }
  return CLI::detail::join(parts);
}

bool remove_suffix(std::string& name, std::string_view suffix) {
  const bool there = name.ends_with(suffix);
  if (there) name.resize(name.size() - suffix.size());
  return there;
}

CLI::Option* add_value(CLI::App& app, std::string name, const Setting& setting) {
  const bool greedy = remove_suffix(name, "...") || !name.starts_with('-');
  const bool whole = remove_suffix(name, "[]") || greedy;
  const bool is_list = points_to<std::vector<std::int64_t>, std::vector<std::string>>(setting);
  const auto assign = [setting, name, is_list](const CLI::results_t& texts) {
    try {
      if (is_list) std::visit([](auto* list) { *list = {}; }, setting.target);
      for (const std::string& text : texts) io::parse_setting(setting.target, text);
    } catch (const InputError& error) {
      throw InputError(name, error.what());
    }
    return true;
  };
  CLI::Option* option = app.add_option(name, CLI::callback_t(assign), setting.help);
  if (is_list) option->take_all();
  if (is_list && !whole) option->delimiter(',');
  if (is_list && greedy) option->expected(1, -1)->allow_extra_args();
  if (!option->nonpositional()) return option;
  const bool is_text = points_to<std::string, std::vector<std::string>>(setting);
  return option->type_name(is_text ? "TEXT" : "NUMBER")
      ->default_str(io::setting_text(setting.target).value_or(""));
}

void add_flag(CLI::App& app, const Setting& setting) {
  std::string names = setting.name;
  // A flag that can be unset, or is on by default, also needs a way to say no.
  if (io::setting_text(setting.target) != "false" && names.find('!') == std::string::npos) {
    names += ",!no-" + CLI::detail::split(names, ',').back();
  }
  names = dashed(names);
  CLI::Option* flag = app.add_flag(names, setting.help)->take_all();
  std::erase(names, '!');
  flag->each(
      [target = setting.target, names, seen = std::string()](const std::string& vote) mutable {
        if (!seen.empty() && vote != seen) throw InputError(names, "these exclude each other");
        seen = vote;
        io::parse_setting(target, vote);
      });
  flag->disable_flag_override();
}

void add_ordered_flags(CLI::App& app, const Setting& setting) {
  const std::vector<std::string> names = CLI::detail::split(setting.name, '|');
  const std::vector<std::string> helps = CLI::detail::split(setting.help, '|');
  for (std::size_t k = 0; k < names.size(); ++k) {
    const auto note = [target = setting.target, name = names[k]] {
      io::parse_setting(target, name);
    };
    app.add_flag_callback("--" + names[k], note, helps.at(k))
        ->trigger_on_parse()
        ->disable_flag_override();
  }
}

void add_command(CLI::App& app, const Command& command) {
  CLI::App& sub = *app.add_subcommand(command.name, command.help);
  for (const Setting& argument : command.arguments) {
    add_value(sub, argument.name, argument)->required();
  }
  for (const Setting& option : command.options) {
    if (points_to<bool, std::optional<bool>>(option)) {
      add_flag(sub, option);
    } else if (option.name.find('|') != std::string::npos) {
      add_ordered_flags(sub, option);
    } else {
      add_value(sub, dashed(option.name), option);
    }
  }
}

int run(int argc, char** argv, Communicator& communicator) {
  CLI::App app("Finds who is who in two noisy views of one network.", "corrmatch");
  app.set_version_flag("--version", "corrmatch " + std::string(version()));
  app.require_subcommand(0, 1);
  const std::vector<Command> all = commands();
  for (const Command& command : all) add_command(app, command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {  // For help, or for the version.
    return communicator.rank() == 0 ? app.exit(request) : 0;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    const std::string name = chosen.empty() ? "" : chosen.front()->get_name() + " ";
    throw InputError(std::string(error.what()) + ". See `corrmatch " + name + "--help`");
  }
  for (const Command& command : all) {
    if (!app.got_subcommand(command.name)) continue;
    if (command.collective) communicator.all_gather({});  // Ranks that cannot meet fail at once.
    return command.collective || communicator.rank() == 0 ? command.run(communicator) : 0;
  }
  throw InputError("name a command.\n\n" + app.help());
}

}  // namespace
}  // namespace corrmatch::cli

int main(int argc, char** argv) {
  using namespace corrmatch;
  cli::note_warning_signal();
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  return parallel::run_job([&](Communicator& communicator) -> parallel::Exit {
    try {
      return {cli::run(argc, argv, communicator)};
    } catch (const InputError& error) {
      return {cli::status_bad_input, error.what()};
    } catch (const std::bad_alloc&) {
      return {cli::status_failure, "out of memory"};
    } catch (const std::exception& error) {
      return {cli::status_failure, error.what()};
    }
  });
}
