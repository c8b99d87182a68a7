// Answers and stores as one self-contained HTML page. The page holds its data as JSON, and the
// scripts of this folder draw it with Chart.js and Cytoscape.js.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/summary.hpp"

namespace corrmatch::report {

/// The page of one run or alignment, of the scaling of several runs, or of a study and its parts.
/// `chart_js` is the text of the plotting library.
std::string page(const std::vector<std::string>& stores, std::string_view chart_js);

/// The page of a match. It has the search's charts if the result kept its state.
std::string page(const io::Summary& summary);
std::string page(const io::AlignSummary& summary);

/// Files that the build embeds.
std::string_view embedded_chart_js();
std::string_view embedded_cytoscape();
std::string_view embedded_script();
std::string_view embedded_style();

}  // namespace corrmatch::report
