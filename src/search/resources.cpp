#include "search/resources.hpp"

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

/// The least limit of this process's control group and those above it, of version 1 or 2.
double control_group_limit(const std::filesystem::path& root) {
  double least = unlimited;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::size_t start = line.find(":/");
    const bool first_version = line.substr(0, start).find("memory") != std::string::npos;
    if (start == std::string::npos || !(first_version || line.starts_with("0::"))) continue;
    const auto mount = root / (first_version ? "sys/fs/cgroup/memory" : "sys/fs/cgroup");
    const char* file = first_version ? "memory.limit_in_bytes" : "memory.max";
    for (std::filesystem::path group = line.substr(start + 1);; group = group.parent_path()) {
      double bytes = 0;
      if (std::ifstream(mount / group.relative_path() / file) >> bytes)
        least = std::min(least, bytes);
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

double memory_for_each_rank(int ranks_on_node, const std::filesystem::path& root) {
  constexpr double mebibyte = 1 << 20;
  const double node = std::min(
      {static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE)),
       control_group_limit(root), mebibyte * slurm_limit("SLURM_MEM_PER_NODE"),
       mebibyte * slurm_limit("SLURM_MEM_PER_CPU") * slurm_limit("SLURM_CPUS_ON_NODE")});
  rlimit own{};
  getrlimit(RLIMIT_AS, &own);
  return std::min(node / ranks_on_node, static_cast<double>(own.rlim_cur));
}

int cores_for_each_rank(const Communicator& communicator) {
  // Slurm need not confine a job to the cores that it gave.
  const double granted = slurm_limit("SLURM_CPUS_ON_NODE") / communicator.ranks_on_node();
  return static_cast<int>(std::max(std::min(granted, communicator.cores()), 1.0));
}

}  // namespace corrmatch::search
