#include "store/alignment.hpp"

#include "store/columns.hpp"

namespace corrmatch::store {
namespace {

constexpr auto pairing_layout = [](auto& each) {
  each.column("round", &Pairing::round);
  each.column("graph", &Pairing::graph);
  each.column("other", &Pairing::other);
  each.column("verdict", &Pairing::verdict);
  each.column("common_edges", &Pairing::common_edges);
  each.column(
      "rival_rows", [](auto& p) -> auto& { return p.rival.rows; });
  each.column(
      "rival_common_edges", [](auto& p) -> auto& { return p.rival.common_edges; });
  each.column(
      "rival_check", [](auto& p) -> auto& { return p.rival.check; });
  each.column(
      "rival_probability", [](auto& p) -> auto& { return p.rival.probability; });
  each.lists("rows", &Pairing::rows, [](auto& row) {
    row.column("partner", &Pairing::Row::partner);
    row.column("confidence", &Pairing::Row::confidence);
    row.column("absent", &Pairing::Row::absent);
  });
};

constexpr auto naming_layout = [](auto& each) {
  each.column("confidence", &Identity::confidence);
  each.lists("vertices", &Identity::vertices,
             [](auto& vertex) { vertex.column("index", std::identity()); });
};

}  // namespace

void write_alignment(const std::filesystem::path& path, const StoredAlignment& stored) {
  write_store(path, stored.header, [&](const Group& root) {
    write_columns(root, "matches", stored.pairings, pairing_layout);
    if (!stored.naming) return;
    const Group group = write_columns(root, "naming", stored.naming->rows, naming_layout);
    group.set_text("summary", stored.naming->summary_text);
    group.set_text("report", stored.naming->summary_json);
    write_excerpt(root, stored.naming->excerpt);
  });
}

StoredAlignment read_alignment(const std::filesystem::path& path) {
  StoredAlignment stored;
  stored.header = read_store(path, Kind::alignment, [&](const Group& root) {
    read_columns(root, "matches", stored.pairings, pairing_layout);
    if (!root.has("naming")) return;
    StoredNaming& naming = stored.naming.emplace();
    const Group group = read_columns(root, "naming", naming.rows, naming_layout);
    naming.summary_text = group.text("summary");
    naming.summary_json = group.text("report");
    naming.excerpt = read_excerpt(root);
  });
  return stored;
}

}  // namespace corrmatch::store
