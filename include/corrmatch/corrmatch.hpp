// The whole library but `corrmatch/eigen.hpp`. docs/library.md is its guide.
#pragma once

#include "corrmatch/adjacency_matrix.hpp"
#include "corrmatch/align.hpp"
#include "corrmatch/attributes.hpp"
#include "corrmatch/io.hpp"
#include "corrmatch/match.hpp"
#include "corrmatch/mpi.hpp"
#include "corrmatch/store.hpp"
#include "corrmatch/version.hpp"
