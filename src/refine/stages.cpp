#include "refine/stages.hpp"

#include <utility>

namespace corrmatch::refine {
namespace {

thread_local Journal* current = nullptr;

}  // namespace

Journal::Journal(Unfinished& record, Random& random, std::function<void(std::string_view)> begun)
    : record_(record),
      random_(random),
      begun_(std::move(begun)),
      outer_(std::exchange(current, this)) {}

Journal::~Journal() { current = outer_; }

double stage(std::string_view name, Matching& matching, const std::function<double()>& work) {
  if (current == nullptr || current->within_stage_) return work();
  Journal& journal = *current;
  Unfinished& record = journal.record_;
  if (journal.position_ < record.figures.size()) {
    matching = record.matching;
    journal.random_.seek(record.draws);
  } else {
    journal.begun_(name);
    journal.within_stage_ = true;  // An exception ends the journal too.
    record.figures.push_back(work());
    journal.within_stage_ = false;
    record.matching = matching;
    record.draws = journal.random_.draws();
  }
  return record.figures[journal.position_++];
}

void change(std::string_view name, Matching& matching,
            const std::function<Matching(Matching)>& work) {
  stage(name, matching, [&] {
    matching = work(std::move(matching));
    return 0;
  });
}

}  // namespace corrmatch::refine
