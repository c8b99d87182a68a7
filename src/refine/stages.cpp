#include "refine/stages.hpp"

#include <utility>

#include "control/team.hpp"

namespace corrmatch::refine {
namespace {

thread_local Journal* current = nullptr;

}  // namespace

Journal::Journal(Unfinished& record, Random& random, std::function<void(std::string_view)> begun)
    : record_(record), random_(random), begun_(std::move(begun)), outer_(current) {
  Unfinished agreed{record.candidate, team::from_first([&] { return record.figures; }),
                    team::from_first([&] { return record.matching; }),
                    team::from_first([&] { return std::vector{record.draws}; }).front()};
  record = std::move(agreed);
  current = this;
}

Journal::~Journal() { current = outer_; }

Figures stage(std::string_view name, Matching& matching, const std::function<Figures()>& work) {
  if (current == nullptr || current->within_stage_) return work();
  Journal& journal = *current;
  Unfinished& record = journal.record_;
  Figures figures{};
  journal.position_ += figures.size();
  if (journal.position_ > record.figures.size()) {
    journal.begun_(name);
    journal.within_stage_ = true;  // An exception ends the journal too.
    figures = work();
    journal.within_stage_ = false;
    record.figures.insert(record.figures.end(), figures.begin(), figures.end());
    record.matching = matching;
    record.draws = journal.random_.draws();
    return figures;
  }
  if (journal.position_ == record.figures.size()) {
    matching = record.matching;
    journal.random_.seek(record.draws);
  }
  std::copy_n(&record.figures[journal.position_ - figures.size()], figures.size(), figures.begin());
  return figures;
}

void offer(std::string_view name, const Matching& matching) {
  if (current == nullptr || !current->record_.figures.empty()) return;
  current->record_.matching = matching;
  current->begun_(name);
}

void change(std::string_view name, Matching& matching,
            const std::function<Matching(Matching)>& work) {
  stage(name, matching, [&] {
    matching = team::from_first([&] { return work(std::move(matching)); });
    return Figures{};
  });
}

}  // namespace corrmatch::refine
