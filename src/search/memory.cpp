#include "search/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>

namespace corrmatch::search {
namespace {

constexpr double unlimited = std::numeric_limits<double>::infinity();

/// The least limit of this process's version 2 control group and those above it.
double control_group_limit() {
  double least = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(3);; group = group.parent_path()) {
      double bytes = 0;
      if (std::ifstream("/sys/fs/cgroup" / group.relative_path() / "memory.max") >> bytes) {
        least = std::min(least, bytes);
      }
      if (!group.has_relative_path()) break;
    }
  }
  return least;
}

/// Slurm sets no variable, or 0, for "no limit".
double slurm_limit(const char* name) {
  const char* text = std::getenv(name);
  const double value = text == nullptr ? 0 : std::strtod(text, nullptr);
  if (value > 0) return value;
  return unlimited;
}

}  // namespace

double memory_for_each_rank(int ranks_on_node) {
  constexpr double mebibyte = 1 << 20;
  const double node = std::min(
      {static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
       control_group_limit(), mebibyte * slurm_limit("SLURM_MEM_PER_NODE"),
       mebibyte * slurm_limit("SLURM_MEM_PER_CPU") * slurm_limit("SLURM_CPUS_ON_NODE")});
  rlimit own{};
  getrlimit(RLIMIT_AS, &own);
  return std::min(node / ranks_on_node, static_cast<double>(own.rlim_cur));
}

}  // namespace corrmatch::search
