# Whole jobs. slurm.sh needs root and Slurm, and is run by hand.
corrmatch_add_test(survival bash ${CMAKE_CURRENT_SOURCE_DIR}/survival.sh 6 8)
