// Stores as one self-contained HTML page. The page holds its data as JSON, and report.js draws it
// with Chart.js.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace corrmatch::report {

/// The page of one run, of the scaling of several runs, or of a study and its parts.
/// `chart_js` is the text of the plotting library.
std::string page(const std::vector<std::string>& stores, std::string_view chart_js);

/// Files that the build embeds. The library is empty if the build found none.
std::string_view embedded_chart_js();
std::string_view embedded_script();
std::string_view embedded_style();

}  // namespace corrmatch::report
