// Handing rank 0's input to all ranks. A graph's arrays are laid end to end in one block, each
// storage once however many arrays view it, and every rank then views that block.
#include <cstring>
#include <map>

#include "corrmatch/mpi.hpp"
#include "parallel/message.hpp"

namespace corrmatch {
namespace {

using parallel::broadcast_sequence;

/// Arrays start on cache lines, relative to the block.
constexpr std::size_t alignment = 64;

/// Where an array lies in the block.
struct Extent {
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;
};

template <class Visit>
void for_each_array(Graph& graph, const Visit& visit) {
  const auto visit_rows = [&](Adjacency& rows) {
    visit(rows.offsets);
    visit(rows.targets);
    visit(rows.weights);
  };
  visit_rows(graph.skeleton);
  for (Layer& layer : graph.layers) {
    visit_rows(layer.out);
    visit_rows(layer.in);
  }
  visit(graph.names.offsets);
  visit(graph.names.text);
  for (Attribute& attribute : graph.attributes) {
    visit(attribute.texts.offsets);
    visit(attribute.texts.text);
    visit(attribute.numbers);
  }
}

void share_shape(Graph& graph, Communicator& communicator) {
  std::size_t layers = graph.layers.size();
  std::size_t attributes = graph.attributes.size();
  parallel::broadcast(communicator, graph.directed, graph.weighted, layers, attributes);
  graph.attributes.resize(attributes);
  for (Attribute& each : graph.attributes)
    parallel::broadcast(communicator, each.name, each.width, each.evidence);
  graph.layers.resize(layers);
  for (Layer& layer : graph.layers) broadcast_sequence(communicator, layer.name);
}

void share_graph(Graph& graph, Communicator& communicator) {
  share_shape(graph, communicator);

  std::map<std::pair<const void*, std::size_t>, Extent> storages;
  std::vector<Extent> extents;
  std::size_t end = 0;
  for_each_array(graph, [&]<class T>(const Array<T>& array) {
    const std::size_t bytes = array.size() * sizeof(T);
    const auto [storage, is_new] = storages.try_emplace({array.data(), bytes}, Extent{end, bytes});
    if (is_new) end += (bytes + alignment - 1) / alignment * alignment;
    extents.push_back(storage->second);
  });
  extents.push_back({0, end});  // The whole block.
  broadcast_sequence(communicator, extents);

  const auto block = std::make_shared<const Array<std::byte>>(
      communicator.replicate(extents.back().bytes, [&](std::span<std::byte> memory) {
        for (const auto& [source, extent] : storages) {
          if (extent.bytes > 0) std::memcpy(&memory[extent.start], source.first, extent.bytes);
        }
      }));
  auto extent = extents.begin();
  for_each_array(graph, [&]<class T>(Array<T>& array) {
    const auto* first = reinterpret_cast<const T*>(block->data() + extent->start);
    array = Array<T>({first, extent->bytes / sizeof(T)}, block);
    ++extent;
  });
}

}  // namespace

void share_input(Input& input, Communicator& communicator) {
  if (communicator.size() == 1) return;
  // One graph at a time, so that rank 0 never holds both twice.
  share_graph(input.a, communicator);
  share_graph(input.b, communicator);
  broadcast_sequence(communicator, input.seeds);
  broadcast_sequence(communicator, input.similarity);
  broadcast_sequence(communicator, input.start);
}

void share_input(std::vector<Graph>& graphs, Communicator& communicator) {
  if (communicator.size() == 1) return;
  std::size_t count = graphs.size();
  parallel::broadcast(communicator, count);
  graphs.resize(count);
  for (Graph& graph : graphs) share_graph(graph, communicator);
}

}  // namespace corrmatch
