// The MPI communicator, and the sharing of an input, against what each rank can compute alone.
#include <mpi.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "corrmatch/mpi.hpp"
#include "graph/models.hpp"
#include "parallel/collective.hpp"
#include "parallel/world.hpp"
#include "store/checksum.hpp"
#include "support/catch.hpp"

using namespace corrmatch;
using test::world;

namespace {

Communicator::Bytes pattern(int rank, std::size_t size) {
  Communicator::Bytes bytes(size);
  for (std::size_t i = 0; i < size; ++i) bytes[i] = static_cast<std::byte>((i + rank) % 251);
  return bytes;
}

Communicator::Ballot wait_for_tally() {
  for (;; std::this_thread::yield()) {
    if (const auto tally = world().tally()) return *tally;
  }
}

/// Whether the kernel lists the address under a mapping that processes share.
bool is_shared_memory(const void* address) {
  std::ifstream maps("/proc/self/maps");
  std::uintptr_t first = 0;
  std::uintptr_t last = 0;
  char dash = 0;
  for (std::string mode, rest; maps >> std::hex >> first >> dash >> last >> mode;) {
    std::getline(maps, rest);
    const auto at = reinterpret_cast<std::uintptr_t>(address);
    if (first <= at && at < last) return mode.back() == 's';
  }
  return false;
}

Input decorated_input() {
  EdgeList list{.vertices = 3,
                .edges = {{0, 1}, {2, 1}, {1, 0}},
                .weights = {0.5F, 2, 3},
                .layers = {0, 1, 1},
                .layer_names = {"gap", "chemical"},
                .directed = true};
  list.names = {std::vector<std::uint64_t>{0, 1, 3, 4}, std::vector<char>{'x', 'y', 'y', 'z'}};
  return {make_graph(list), make_graph({.vertices = 4}), {{0, 3}}, {{1, 2, 0.25}}, {{2, 0, 0.5}}};
}

}  // namespace

TEST_CASE("all_gather delivers messages of unequal lengths, empty ones too") {
  const auto all = world().all_gather(pattern(world().rank(), std::size_t{70001} * world().rank()));
  CHECK(std::ssize(all) == world().size());
  for (int rank = 0; rank < std::ssize(all); ++rank) {
    CHECK((all[rank] == pattern(rank, std::size_t{70001} * rank)));
  }
}

TEST_CASE("all_gather joins the pieces of a long message") {
  if (world().size() != 5) return;  // Pieces shrink with the ranks, so this is the cheapest.
  const auto long_message = pattern(1, 55'000'000);
  const auto all = world().all_gather(world().rank() == 1 ? long_message : pattern(0, 3));
  CHECK((all[1] == long_message));
  CHECK((all[4] == pattern(0, 3)));
}

TEST_CASE("any rank can broadcast") {
  for (int root = 0; root < world().size(); ++root) {
    auto bytes = pattern(world().rank(), 1000);
    world().broadcast(bytes, root);
    CHECK((bytes == pattern(root, 1000)));
  }
}

TEST_CASE("a tally is the minimum, and waits for the last ballot without blocking") {
  const std::int64_t rank = world().rank();
  const std::int64_t last = world().size() - 1;
  const Communicator::Ballot ballot{rank, -rank, std::int64_t{1} << 40, rank == last ? 0 : 1};
  if (rank != last) {
    world().cast(ballot);
    CHECK_FALSE(world().tally());
  }
  world().all_gather({});
  if (rank == last) world().cast(ballot);
  CHECK(wait_for_tally() == Communicator::Ballot{0, -last, std::int64_t{1} << 40, 0});
}

TEST_CASE("a communicator can be made of some ranks, from its Fortran handle") {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world().rank() % 2, 0, &half);
  const auto own = mpi_communicator(MPI_Comm_c2f(half));
  MPI_Comm_free(&half);
  CHECK(own->rank() == world().rank() / 2);
  CHECK(own->size() == (world().size() + 1 - world().rank() % 2) / 2);
  CHECK(std::ssize(own->all_gather({})) == own->size());
  CHECK_THROWS_AS(mpi_communicator(MPI_Comm_c2f(MPI_COMM_NULL)), InputError);
}

TEST_CASE("the error of the lowest failing rank is thrown on all, and keeps its kind") {
  const int culprit = world().size() / 2;
  const auto step = [&] {
    if (world().rank() == culprit) throw InputError("first");
    if (world().rank() > culprit) throw std::runtime_error("later");
  };
  CHECK_THROWS_AS(parallel::on_every_rank(world(), step), InputError);
  CHECK_THROWS_WITH(parallel::on_every_rank(world(), step), "first");
}

TEST_CASE("every rank receives rank 0's input whole") {
  const Input expected = decorated_input();
  Input input = world().rank() == 0 ? decorated_input() : Input{};
  share_input(input, world());
  CHECK(store::checksum(input.a) == store::checksum(expected.a));
  CHECK(store::checksum(input.b) == store::checksum(expected.b));
  CHECK((input.a.directed && input.a.weighted && !input.b.weighted));
  CHECK(input.a.name(1) == "yy");
  CHECK(input.a.layers.back().in.degree(1) == 1);
  CHECK(input.a.skeleton.degree(1) == 2);
  CHECK(input.b.size() == 4);
  CHECK((input.seeds == expected.seeds && input.similarity == expected.similarity));
  CHECK((input.start == expected.start));
}

TEST_CASE("a large graph lies once on a node, and its arrays stay shared") {
  const Instance pair = correlated_pair(20000, 20, 0.9, 1);
  Input input = world().rank() == 0 ? Input{pair.a, pair.b} : Input{};
  share_input(input, world());
  CHECK(store::checksum(input.a) == store::checksum(pair.a));
  CHECK(store::checksum(input.b) == store::checksum(pair.b));
  CHECK(input.b.skeleton.targets.data() == input.b.layers[0].out.targets.data());
  CHECK(input.b.skeleton.targets.data() == input.b.layers[0].in.targets.data());
  const bool has_room = std::filesystem::space("/dev/shm").available > (std::uint64_t{1} << 27);
  if (has_room) {
    CHECK(is_shared_memory(input.b.skeleton.targets.data()) == (world().ranks_on_node() > 1));
  }
}
