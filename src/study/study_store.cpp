#include "study/study_store.hpp"

#include "store/columns.hpp"
#include "store/files.hpp"

namespace corrmatch::study {
namespace {

namespace fs = std::filesystem;

struct TrialRecord : Cell, Outcome {
  std::int64_t repetition = 0;
};

constexpr auto trial_layout = [](auto& each) {
  each.column("model", &TrialRecord::model);
  each.column("engine", &TrialRecord::engine);
  each.column("n", &TrialRecord::n);
  each.column("degree", &TrialRecord::degree);
  each.column("rho", &TrialRecord::rho);
  each.column("repetition", &TrialRecord::repetition);
  each.column("accuracy", &TrialRecord::accuracy);
  each.column("verdict", &TrialRecord::verdict);
  each.column("common_edges", &TrialRecord::common_edges);
  each.column("candidates", &TrialRecord::candidates);
  each.column("seconds", &TrialRecord::seconds);
};

bool is_word(const std::string& text) {
  return !text.starts_with('-') &&
         std::ranges::all_of(text, [](char c) { return (c >= 'a' && c <= 'z') || c == '-'; });
}

}  // namespace

void write_study(const fs::path& path, const StoredStudy& study) {
  std::vector<TrialRecord> records;
  for (const auto& [trial, outcome] : study.outcomes) {
    records.push_back({trial.cell, outcome, trial.repetition});
  }
  write_store(path, study.header, [&](const store::Group& root) {
    root.set_number("success", study.success);
    store::write_columns(root, "trials", records, trial_layout);
  });
}

StoredStudy read_study(const fs::path& path) {
  StoredStudy study;
  study.header = read_store(path, store::Kind::study, [&](const store::Group& root) {
    study.success = root.number("success");
    std::vector<TrialRecord> records;
    store::read_columns(root, "trials", records, trial_layout);
    for (const TrialRecord& record : records) {
      store::require(is_word(record.model) && is_word(record.engine) && record.degree >= 0 &&
                         record.rho >= 0 && record.seconds >= 0,
                     "trials");
      study.outcomes.emplace(Trial{record, record.repetition}, record);
    }
  });
  return study;
}

void merge_study(const fs::path& path, StoredStudy& study) {
  StoredStudy part = read_study(path);
  check_compatible(part.header, study.header, path);
  study.outcomes.merge(part.outcomes);
}

}  // namespace corrmatch::study
