#pragma once

namespace corrmatch::search {

/// The bytes that each rank of a node may use: its share of the machine's memory, of its control
/// group's limit and of the Slurm job's, and no more than its own limit on address space.
double memory_for_each_rank(int ranks_on_node);

}  // namespace corrmatch::search
