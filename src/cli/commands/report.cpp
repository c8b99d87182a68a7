// `corrmatch report`: stores as one HTML page.
#include <fstream>
#include <memory>
#include <sstream>

#include "cli/command.hpp"
#include "cli/paths.hpp"
#include "corrmatch/error.hpp"
#include "io/atomic_file.hpp"
#include "report/page.hpp"

namespace corrmatch::cli {
namespace {

struct Options {
  std::vector<std::string> stores;
  std::string output;
  std::string chart_js;
};

std::string plotting_library(const std::string& path) {
  if (path.empty()) return std::string(report::embedded_chart_js());
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  if (text.view().find("Chart.js v") == std::string_view::npos) {
    throw InputError(path, "cannot read it as Chart.js");
  }
  return text.str();
}

int run(const Options& options) {
  check_paths(options.stores, {options.output});
  io::write_text(options.output, report::page(options.stores, plotting_library(options.chart_js)));
  return 0;
}

}  // namespace

Command report_command() {
  const auto options = std::make_shared<Options>();
  return {"report",
          "Draw a stored match, alignment or study as one HTML page",
          {{"STORE",
            "A run or an alignment; several runs, to compare their speed; or the parts of a study",
            &options->stores}},
          {{"o,output", "The page. By default, standard output", &options->output},
           {"chart-js", "Embed this chart.min.js instead of the build's", &options->chart_js}},
          [options](Communicator&) { return run(*options); }};
}

}  // namespace corrmatch::cli
