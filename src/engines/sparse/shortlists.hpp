// The messages of likely pairs only. Each vertex of A keeps a short list of partners, and sends
// their strong messages. Every other message is replaced by a background that knows only degrees
// and how much belief is still free. Memory is linear in the edges.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engines/sparse/visit.hpp"

namespace corrmatch::sparse {

class Shortlists {
 public:
  /// For the y-th arc of the receiver's partner v.
  struct Message {
    Vertex v;
    std::int32_t y;
    float weight;
  };

  /// What a thread needs beside its `Workspace`.
  struct ListSpace {
    explicit ListSpace(const Model& model) : panel(model.b), estimates(model.b.size()) {}

    struct Estimate {
      float score = 0;        ///< An estimate of the field.
      float best = 0;         ///< The part of it that came along `arc`.
      std::int32_t arc = -1;  ///< The last arc of A that had a message for this vertex.
    };
    Panel panel;
    std::vector<Estimate> estimates;  ///< For each vertex of B.
    std::vector<Vertex> partners;
    std::vector<Vertex> nominees;  ///< Of the prior.
    std::vector<std::uint64_t> ranked;
    std::vector<float> rows;
    std::vector<Message> inbox;
    std::vector<std::size_t> inbox_ends;  ///< For each arc.
    const Panel* described = nullptr;     ///< By the following, for each slot.
    std::vector<float> free;
    std::vector<std::int32_t> far_class;
    std::vector<std::int32_t> arc_class;
  };

  /// Lists hold up to `length` partners. To fill them, the first visits try about `scan_pairs`
  /// pairs of arcs, among the highest degrees of both graphs.
  Shortlists(const Model& model, int length, double scan_pairs);

  /// The shares of A's and of B's arcs that such a scan covers.
  static std::pair<double, double> scanned_shares(const Problem& problem, double scan_pairs);

  void visit(Vertex u, const Premises& premises, Workspace& space, ListSpace& scratch);
  /// Turns the lists' weights into beliefs whose columns sum to 1 at most.
  void settle(const Premises& premises);
  Guesses guesses(Vertex u) const;
  float greatest_belief(Vertex u) const { return guesses(u).best[0].belief; }

 private:
  struct Entry {
    Vertex partner;
    float weight;
  };
  /// What a first visit weighs: B's highest degrees, and then a sample that stands for the rest.
  struct Survey {
    Survey(const Model& model, double share_of_arcs);
    Panel panel;
    Vertex scanned = 0;
    float stands_for = 1;
  };
  struct List {
    std::vector<Entry> entries;
    float elsewhere = 1;      ///< The weight of all other partners, on the entries' scale.
    float scale = 1;          ///< Belief = weight · scale · the partner's `free_`.
    float log_elsewhere = 0;  ///< That weight as the first visit found it, without a scale.
    bool visited = false;
    bool scans = false;
  };

  void collect(Vertex u, const Premises& premises, ListSpace& scratch) const;
  void nominate(Vertex u, ListSpace& scratch) const;
  void describe(const Panel& panel, ListSpace& scratch) const;
  void fill_rows(Vertex u, const Panel& panel, Workspace& space, ListSpace& scratch) const;
  void renew_list(Vertex u, const Survey* survey, Workspace& space, ListSpace& scratch);

  const Model* model_;
  int length_;
  Survey scan_;
  Survey sample_;  ///< For the vertices that do not scan.
  std::vector<List> lists_;
  std::vector<float> free_;  ///< For each vertex of B, its column scaling: low when lists want it.
  std::vector<float> demand_;
  /// By edge of A: for each arc of each partner on the list of the end that was visited last.
  std::vector<std::vector<float>> cavities_;
};

}  // namespace corrmatch::sparse
