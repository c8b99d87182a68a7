// mpirun match_on_ranks A B: one match on all ranks. Fails unless the verdict is "matched".
#include <mpi.h>

#include <corrmatch/corrmatch.hpp>
#include <iostream>

corrmatch::Result match_on(MPI_Comm comm, const char* a, const char* b) {
  const auto ranks = corrmatch::from_mpi(comm);
  corrmatch::Input input;
  if (ranks->rank() == 0) input = {corrmatch::read_graph(a).graph, corrmatch::read_graph(b).graph};
  corrmatch::share_input(input, *ranks);

  corrmatch::Hooks hooks;
  hooks.progress = [](const corrmatch::Progress& now) { std::cerr << now.best_overlap << '\n'; };
  return corrmatch::match(input, {.time_limit = 60}, hooks, ranks.get());
}

int main(int argc, char** argv) try {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (argc != 3) throw corrmatch::InputError("usage: match_on_ranks A B");
  const corrmatch::Result result = match_on(MPI_COMM_WORLD, argv[1], argv[2]);
  MPI_Finalize();
  return result.judgement.verdict == corrmatch::Verdict::matched ? 0 : 1;
} catch (const corrmatch::InputError& error) {
  std::cerr << error.what() << '\n';
  return MPI_Abort(MPI_COMM_WORLD, 2);
}
