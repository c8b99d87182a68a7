// The store of a run: resuming, refusing, surviving a full disk, and its report.
#include "graph/random.hpp"
#include "store/claim.hpp"
#include "store/files.hpp"
#include "support/runs.hpp"

using namespace corrmatch;
using test::occurrences;
using test::program;
using test::Runs;

namespace {

const std::string kept = "\"$CORRMATCH_SOURCE\"/mpi_tests/store/samples/";

}  // namespace

TEST_CASE_METHOD(Runs, "a resumed run repeats no work, and equals an unbroken one") {
  succeeds(program + hard + "--store run.h5 --candidates 7");
  const auto first = store::read_run(*this / "run.h5").state;
  const auto resumed = succeeds(program + hard + "--store run.h5 --resume --candidates 20");
  CHECK(resumed.out == succeeds(program + hard + "--candidates 20").out);

  const auto second = store::read_run(*this / "run.h5").state;
  REQUIRE(first.candidates.size() == 7);
  REQUIRE(second.candidates.size() == 20);
  for (std::size_t i = 0; i < 7; ++i) {
    CHECK(second.candidates[i].seconds == first.candidates[i].seconds);
    CHECK(second.candidates[i].note == first.candidates[i].note);
    CHECK((second.candidates[i].seeds == first.candidates[i].seeds));
  }
  succeeds(program + hard + "--store run.h5 --resume --candidates 3");
  CHECK(store::read_run(*this / "run.h5").state.candidates.size() == 20);
}

TEST_CASE_METHOD(Runs, "graphs of unequal sizes resume in either order") {
  for (const char* graphs : {"easy/a.edges hard/b.edges", "hard/b.edges easy/a.edges"}) {
    const std::string command = program + " match --threads 1 --engine dense " + graphs;
    succeeds("rm -f run.h5; " + command + " --store run.h5 --candidates 4");
    CHECK(succeeds(command + " --store run.h5 --resume --candidates 9").out ==
          succeeds(command + " --candidates 9").out);
  }
}

TEST_CASE_METHOD(Runs, "a store refuses what would spoil it, and names the difference") {
  succeeds(program + easy + "--store run.h5");
  const std::string before = read("run.h5");
  const std::string resume = " --store run.h5 --resume ";
  refuses(program + easy + "--store run.h5", "--resume");
  refuses(program + easy + "-o run.h5", "overwrite this store");
  refuses(program + easy + resume + "--seed 2", "--seed was 1, and is now 2");
  refuses(program + easy + resume + "--rho 0.9", "--rho was not set, and is now 0.9");
  refuses(program + easy + resume + "--seeds easy/truth.tsv", "--seeds was not given");
  refuses(program + " match easy/a.edges hard/b.edges" + resume, "graph B was 80 vertices");
  write("study.toml", "n = 20\ndegree = 5\nrho = 1");
  refuses(program + " study study.toml" + resume, "holds a run");
  {
    const store::Claim another_job(*this / "run.h5", true);
    refuses(program + easy + resume, "another run is using");
  }
  CHECK(read("run.h5") == before);
  CHECK_FALSE(std::filesystem::exists(*this / "run.h5.lock"));
}

TEST_CASE_METHOD(Runs, "a file that is no store, or half of one, is refused and left alone") {
  succeeds(program + easy + "--store run.h5");
  const std::string whole = read("run.h5");
  for (const std::string& content :
       {std::string(), std::string("notes"), whole.substr(0, whole.size() / 2)}) {
    write("other.h5", content);
    refuses(program + easy + "--store other.h5 --resume", "other.h5");
    refuses(program + " report other.h5", "other.h5");
    CHECK(read("other.h5") == content);
  }
}

TEST_CASE_METHOD(Runs, "a flipped bit is refused before HDF5 sees it") {
  succeeds(program + easy + "--store run.h5");
  const std::string whole = read("run.h5");
  Random random(1, 0);
  for (int flip = 0; flip < 1000; ++flip) {
    std::string damaged = whole;
    char& byte = damaged[random.below(whole.size() - 32)];  // The rest is the checksum itself.
    byte = static_cast<char>(byte ^ 1 << random.below(8));
    REQUIRE_THROWS_AS(store::read_run(write("damaged.h5", damaged)), InputError);
  }
  refuses(program + " report damaged.h5", "checksum");
}

TEST_CASE_METHOD(Runs, "a store whose pairs do not fit the graphs is refused") {
  succeeds(program + hard + "--store run.h5 --candidates 2");
  store::StoredRun run = store::read_run(*this / "run.h5");
  run.state.leaders.at(0).matching.at(0) = 50;
  store::write_run(*this / "run.h5", run.header, 1, run.state, nullptr);
  refuses(program + hard + "--store run.h5 --resume", "damaged");
}

TEST_CASE_METHOD(Runs, "a full disk leaves the last good store, and the match is still written") {
  succeeds(program + hard + "--store run.h5 --candidates 2");
  const std::string before = read("run.h5");
  const auto outcome =
      run("ulimit -f 8; " + program + hard + "--store run.h5 --resume --candidates 5");
  CHECK(outcome.status == 2);
  CHECK(occurrences(outcome.err, "corrmatch: run.h5: cannot write") == 1);
  CHECK(occurrences(outcome.out, "\n") == 51);
  CHECK(read("run.h5") == before);
  CHECK(succeeds("ls -A | grep -c -e tmp -e lock || true").out == "0\n");
}

TEST_CASE_METHOD(Runs, "a report shows the run, and names stay text") {
  write("a.edges", "</script> <!--\n<!-- é\né </script>\né x\n");
  write("b.edges", "1 2\n2 3\n3 1\n3 4\n");
  succeeds(program + " match a.edges b.edges --store run.h5 --report r.json");
  const auto data = report("run.h5");
  CHECK(data.at("verdict") == json("r.json").at("verdict"));
  CHECK(data.at("candidate_count") == json("r.json").at("candidates_tried"));
  CHECK(data.at("aligned").at("names_a") == nlohmann::json{"é", "</script>", "<!--", "x"});
  REQUIRE(data.at("aligned").at("edges").size() == 4);
  for (const auto& edge : data.at("aligned").at("edges")) CHECK(edge.at(2) == 3);
}

TEST_CASE_METHOD(Runs, "the stores of every format version open") {
  const auto run = report(kept + "run-1.h5");
  CHECK(run.at("verdict") == "matched");
  CHECK(run.at("aligned").at("names_a").size() == 30);
  CHECK(run.at("settings").at("seed") == "1");
  const auto study = report(kept + "study-1.h5");
  REQUIRE(study.at("cells").size() == 2);
  CHECK(study.at("cells").at(0).at("successes") == 0);
  CHECK(study.at("cells").at(1).at("successes") == 2);
  STATIC_REQUIRE(store::format_version == 1);  // A new version needs its own samples.
}

TEST_CASE_METHOD(Runs, "an unfinished store of the first release resumes from its best matchings") {
  succeeds(program + " generate --n 60 --degree 8 --rho 0.4 --seed 3 --out old");
  succeeds("cp " + kept + "run-1-unfinished.h5 old.h5");
  const auto before = store::read_run(*this / "old.h5").state;
  succeeds(program +
           " match old/a.edges old/b.edges -o m.tsv --candidates 12 --store old.h5 --resume");
  const auto after = store::read_run(*this / "old.h5").state;
  REQUIRE(after.candidates.size() == 12);
  CHECK(after.candidates[after.leaders[0].candidate].overlap >=
        before.candidates[before.leaders[0].candidate].overlap);
}
