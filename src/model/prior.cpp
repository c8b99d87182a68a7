#include "model/prior.hpp"

#include "graph/matching.hpp"
#include "graph/rows.hpp"

namespace corrmatch {
namespace {

class Listed final : public PairSource {
 public:
  explicit Listed(Adjacency scores) : scores_(std::move(scores)) {}

  float score(Vertex u, Vertex v) const override { return entry(scores_, u, v); }
  void nominate(Vertex u, std::vector<Vertex>& partners) const override {
    partners.insert(partners.end(), scores_.neighbours(u).begin(), scores_.neighbours(u).end());
  }
  bool nominates_all() const override { return true; }
  float ceiling(Vertex u) const override {
    float greatest = 0;
    for_each_arc(scores_, u, [&](Vertex, float value) { greatest = std::max(greatest, value); });
    return greatest;
  }
  void add_row(Vertex u, Scale scale, std::span<float> row) const override {
    for_each_arc(scores_, u, [&](Vertex v, float value) { row[v] += scale(value); });
  }

 private:
  Adjacency scores_;
};

class Part final : public PairSource {
 public:
  Part(PairScores whole, std::vector<Vertex> rows, std::vector<Vertex> columns, Vertex size_b)
      : whole_(std::move(whole)),
        rows_(std::move(rows)),
        columns_(std::move(columns)),
        positions_(inverse(columns_, size_b)) {}

  float score(Vertex u, Vertex v) const override { return whole_.score(rows_[u], columns_[v]); }
  void nominate(Vertex u, std::vector<Vertex>& partners) const override {
    const std::size_t first = partners.size();
    whole_.nominate(rows_[u], partners);
    for (Vertex& v : std::span(partners).subspan(first)) v = positions_[v];
    std::erase(partners, no_vertex);
  }
  bool nominates_all() const override { return whole_.nominates_all(); }
  float ceiling(Vertex u) const override { return whole_.ceiling(rows_[u]); }

 private:
  PairScores whole_;
  std::vector<Vertex> rows_;
  std::vector<Vertex> columns_;
  std::vector<Vertex> positions_;
};

}  // namespace

float PairSource::ceiling(Vertex /*u*/) const { return std::numeric_limits<float>::infinity(); }

void PairSource::add_row(Vertex u, Scale scale, std::span<float> row) const {
  for (Vertex v = 0; v < std::ssize(row); ++v) row[v] += scale(score(u, v));
}

std::shared_ptr<const PairSource> listed_scores(Adjacency scores) {
  return std::make_shared<Listed>(std::move(scores));
}

void PairScores::nominate(Vertex u, std::vector<Vertex>& partners) const {
  const auto first = std::ssize(partners);
  for (const auto& source : sources_) source->nominate(u, partners);
  if (sources_.size() < 2) return;
  std::sort(partners.begin() + first, partners.end());
  partners.erase(std::unique(partners.begin() + first, partners.end()), partners.end());
}

void PairScores::add_row(Vertex u, Scale scale, std::span<float> row) const {
  for (const auto& source : sources_) source->add_row(u, scale, row);
}

PairScores PairScores::among(const std::vector<Vertex>& rows, const std::vector<Vertex>& columns,
                             Vertex size_b) const {
  PairScores part;
  if (!empty()) part.add(std::make_shared<Part>(*this, rows, columns, size_b));
  return part;
}

std::vector<Pair> Prior::favourites(Vertex size_a) const {
  std::vector<Pair> pairs;
  std::vector<Vertex> partners;
  for (const PairScores* scores : {&hints, &evidence}) {
    std::vector<ScoredPair> best;
    for (Vertex u = 0; u < size_a && !scores->empty(); ++u) {
      ScoredPair top;
      partners.clear();
      scores->nominate(u, partners);
      for (const Vertex v : partners) {
        if (const float score = scores->score(u, v); score > top.score) top = {u, v, score};
      }
      if (top.a != no_vertex) best.push_back(top);
    }
    sort_by_score(best);
    for (const ScoredPair& pair : best) pairs.push_back({pair.a, pair.b});
  }
  return pairs;
}

}  // namespace corrmatch
