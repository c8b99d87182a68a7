#include "io/foreign.hpp"

#include <fmt/core.h>

#include <array>

#include "corrmatch/error.hpp"

namespace corrmatch::io {
namespace {

using namespace std::string_view_literals;

struct Foreign {
  std::string_view start;
  std::string_view name;
  std::string_view way_round;
};

constexpr std::string_view from_excel =
    "Save the sheet as CSV UTF-8, or give pandas.read_excel(path) to the Python package";
constexpr std::string_view from_feather =
    "Give pandas.read_feather(path) to the Python package, or save that with to_csv";
constexpr std::string_view from_r = "Save its edges with write.csv, or an igraph graph as GraphML";
constexpr std::string_view from_pickle = "Load it in Python, and give it to the Python package";

constexpr std::array<Foreign, 11> by_first_bytes{{
    {"PAR1", "a Parquet file",
     "Give pandas.read_parquet(path) to the Python package, or save that with to_csv"},
    {"ARROW1", "a Feather (Arrow) file", from_feather},
    {"FEA1", "a Feather file", from_feather},
    {"MATLAB ", "a MATLAB .mat file",
     "Save the matrix as CSV with writematrix, or give scipy.io.loadmat(path)[name] to the Python "
     "package"},
    {"\xd0\xcf\x11\xe0", "an Excel .xls workbook", from_excel},
    {"SQLite format 3", "an SQLite database", "Export its table of edges as CSV"},
    {"RDX", "an R data file", from_r},
    {"X\n\0\0\0"sv, "an R .rds file", from_r},
    {"\x80\x04", "a Python pickle", from_pickle},
    {"\x80\x05", "a Python pickle", from_pickle},
    {"7z\xbc\xaf", "a 7-Zip archive", "Unpack it first"},
}};

constexpr std::array<Foreign, 2> by_member{{
    {"xl/workbook.", "an Excel .xlsx workbook", from_excel},
    {"META-INF/manifest.xml", "an OpenDocument workbook", from_excel},
}};

template <class Table>
void refuse(const Table& table, const std::string& file, std::string_view text) {
  for (const Foreign& each : table) {
    if (!text.starts_with(each.start)) continue;
    throw InputError(file,
                     fmt::format("this is {}, which is not read. {}", each.name, each.way_round));
  }
}

}  // namespace

void refuse_foreign(const std::string& file, std::string_view bytes) {
  refuse(by_first_bytes, file, bytes);
}

void refuse_foreign_member(const std::string& file, std::string_view member) {
  refuse(by_member, file, member);
}

}  // namespace corrmatch::io
