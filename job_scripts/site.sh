# shellcheck shell=bash
# Everything that differs between clusters. Edit this file and no other. A variable that is already
# set in the environment wins.

# Where jobs go. `submit` passes these to sbatch. Empty: the cluster's default.
: "${CORRMATCH_ACCOUNT:=}"
: "${CORRMATCH_PARTITION:=}"

# Where MPI, HDF5 and OpenBLAS come from: modules, a conda-forge environment, or neither.
: "${CORRMATCH_MODULES:=}"   # Such as "gcc/12 openmpi/4.1 hdf5 openblas".
: "${CORRMATCH_CONDA_ENV:=}" # The environment's folder.

# What starts the ranks: "srun" or "mpirun". An environment's own MPI needs its own mpirun.
: "${CORRMATCH_LAUNCHER:=$([[ -n $CORRMATCH_CONDA_ENV ]] && echo mpirun || echo srun)}"
: "${CORRMATCH_SRUN_MPI:=pmix}" # One of `srun --mpi=list`.

# The environment's program, or else this checkout's build, or else the one on the path.
checkout_program=$(dirname "${BASH_SOURCE[0]}")/../build/corrmatch
[[ -x $checkout_program && ! -x ${CORRMATCH_CONDA_ENV:-none}/bin/corrmatch ]] || checkout_program=corrmatch
: "${CORRMATCH_PROGRAM:=$checkout_program}"

# How often requeue.sbatch may start again, so that a mistake cannot spend the whole account.
: "${CORRMATCH_MOST_RESTARTS:=20}"
