// What the machine and the job allow a rank.
#pragma once

#include <filesystem>

#include "corrmatch/communicator.hpp"

namespace corrmatch::search {

/// The bytes that each rank of a node may use: its share of the machine's memory, of its control
/// group's limit and of the Slurm job's, and no more than its own limit on address space.
double memory_for_each_rank(int ranks_on_node, const std::filesystem::path& root = "/");

/// The cores that this rank may keep busy: at least 1.
int cores_for_each_rank(const Communicator& communicator);

}  // namespace corrmatch::search
