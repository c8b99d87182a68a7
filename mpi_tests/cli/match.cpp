// `corrmatch match` from the command line, alone and under a launcher.
#include "support/runs.hpp"

using namespace corrmatch::test;

TEST_CASE_METHOD(Runs, "a match gives a table, a summary and a report") {
  const Outcome outcome = succeeds(program + easy + "--truth easy/truth.tsv --report r.json");
  CHECK(outcome.out.starts_with("a\tb\tconfidence\n"));
  CHECK(occurrences(outcome.out, "\n") == 81);
  CHECK(occurrences(outcome.err, "verdict   matched") == 1);

  const auto summary = json("r.json");
  write("match.tsv", outcome.out);
  const auto score = nlohmann::json::parse(
      succeeds(program + " score easy/a.edges easy/b.edges match.tsv --json").out);
  CHECK(summary.at("verdict") == "matched");
  CHECK(summary.at("accuracy") == 1.0);
  CHECK(summary.at("common_edges") == score.at("common_edges"));
  CHECK(summary.at("rho").get<double>() == Approx(0.95).margin(0.03));
  CHECK(summary.at("candidates_tried") >= 1);
  CHECK(summary.at("engine").is_string());
  CHECK(summary.at("seconds_to_best") <= summary.at("seconds"));
}

TEST_CASE_METHOD(Runs, "a run that finds nothing succeeds, and says what to try") {
  const Outcome outcome = succeeds(program + hard + "--candidates 1e1 --report r.json");
  CHECK(json("r.json").at("verdict") == "no-match");
  CHECK(json("r.json").at("candidates_tried") == 10);
  CHECK_FALSE(json("r.json").contains("accuracy"));
  CHECK(occurrences(outcome.err, "advice") >= 1);
}

TEST_CASE_METHOD(Runs, "ranks speak once, and say when some must stay idle") {
  const Outcome alone = succeeds(program + hard + "--candidates 2");
  const Outcome together = succeeds(on_ranks(3) + hard + "--candidates 2");
  CHECK(together.out == alone.out);
  CHECK(occurrences(together.err, "verdict ") == 1);
  CHECK(occurrences(together.err, "3 ranks have only 2 candidates") == 1);
  CHECK(succeeds(on_ranks(2) + " --version").out == succeeds(program + " --version").out);
}

TEST_CASE_METHOD(Runs, "a log gets plain lines") {
  const Outcome outcome = succeeds(program + hard + "--time-limit 1.3");
  CHECK(occurrences(outcome.err, "candidates, best overlap") >= 1);
  CHECK(outcome.err.find_first_of("\r\033") == std::string::npos);
}

TEST_CASE_METHOD(Runs, "a wrong command line gets one message and status 2") {
  refuses(program, "name a command");
  refuses(program + " mach", "mach");
  refuses(program + " match easy/a.edges", "required");
  refuses(program + easy + "--candidate 3", "--candidate");
  refuses(program + easy + "--candidates 2.5", "--candidates: '2.5' is not a whole number");
  refuses(program + easy + "--rho nan", "--rho: 'nan' is not a number");
  refuses(program + easy + "--directed --undirected --directed", "once for each of the 2 graphs");
  refuses(program + easy + "--resume", "--resume needs --store");
  refuses(program + easy + "--report -", "standard output");
  refuses(on_ranks(3) + " match easy/a.edges absent.edges", "absent.edges");
}

TEST_CASE_METHOD(Runs, "outputs are checked before the search") {
  const std::string endless = program + hard + "--candidates 1e9 ";
  refuses(endless + "-o absent/match.tsv", "absent/match.tsv");
  refuses(endless + "--report absent/r.json", "absent/r.json");
  refuses(endless + "--store absent/run.h5", "absent/run.h5");
  refuses(endless + "-o ./hard/a.edges", "overwrite this input");
  refuses(endless + "-o same --report ./same", "two outputs");
}

TEST_CASE_METHOD(Runs, "processes that MPI cannot join are refused") {
  refuses("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 " + program + easy, "started 4 processes");
  refuses("ASAN_OPTIONS=detect_leaks=0 PMI_SIZE=4 PMI_RANK=0 " + program + easy,
          "started 4 processes");
}

TEST_CASE_METHOD(Runs, "a shell that srun started can use the program") {
  const std::string step = "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 ";
  succeeds(step + program + " --version");
  succeeds(step + program + " info easy/a.edges");
  refuses(step + program + easy, "unset SLURM_STEP_NUM_TASKS");
  succeeds(step + "SLURM_PTY_PORT=4000 PMIX_RANK=0 " + program + easy);
}

TEST_CASE_METHOD(Runs, "two ranks of a node run whatever network the site has set") {
  write("site.conf", "pml = ucx\nbtl = self\n");
  succeeds("OMPI_MCA_mca_base_param_files=$PWD/site.conf " + on_ranks(2) + easy);
}

TEST_CASE_METHOD(Runs, "submit turns nodes and tasks on each into tasks") {
  write("sbatch", "#!/bin/sh\necho \"$@\"\n");
  const std::string submit =
      "chmod +x sbatch; PATH=$PWD:$PATH \"$CORRMATCH_SOURCE\"/job_scripts/submit ";
  CHECK(succeeds(submit + "-N 4 --ntasks-per-node=32 x.sbatch").out.starts_with("--ntasks=128 "));
  CHECK(succeeds(submit + "--ntasks=8 x.sbatch -N 2").out == "--ntasks=8 x.sbatch -N 2\n");
}
