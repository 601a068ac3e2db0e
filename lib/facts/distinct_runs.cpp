#include "facts/distinct_runs.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "evidence/dead_shards.hpp"
#include "evidence/merge.hpp"
#include "evidence/migration.hpp"
#include "evidence/recorded_run.hpp"
#include "facts/junit_twin.hpp"
#include "facts/machine.hpp"
#include "facts/platform.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

/// A file is held against at most this many others, so that the work stays linear.
constexpr size_t kMostCandidates = 1024;

struct FileOfRun {
  Run* run;
  Machine machine;
  bool is_folded = false;
};
using Files = std::vector<FileOfRun*>;

std::span<FileOfRun* const> last_of(const Files& files) {
  return std::span(files).last(std::min(files.size(), kMostCandidates));
}

bool may_be_one_run(const FileOfRun& a, const FileOfRun& b) {
  const auto agree = [](uint64_t x, uint64_t y) { return x == y || x == 0 || y == 0; };
  return agree(a.run->origin.run, b.run->origin.run) &&
         agree(a.run->origin.attempt, b.run->origin.attempt) &&
         agree(a.run->fingerprint.times, b.run->fingerprint.times) && a.machine.may_be(b.machine);
}

void take_over(FileOfRun& kept, FileOfRun& other, const Policy& policy) {
  Run& run = *kept.run;
  const Run& same = *other.run;
  std::vector<OtherFile> records = same.other_files;
  records.push_back({same.source, same.fingerprint.text, tests_in(same), same.is_junit});
  for (OtherFile& record : records) {
    if (record.source != run.source && !has_item(run.other_files, record))
      run.other_files.push_back(std::move(record));
  }
  for (Recording& recording : other.run->recordings) {
    if (!has_item(run.recordings, recording)) run.recordings.push_back(std::move(recording));
  }
  if (run.label.empty()) run.label = same.label;
  if (!run.dtype) run.dtype = same.dtype;
  run.only_platform_changed = run.only_platform_changed || same.only_platform_changed;
  if (run.job.empty()) run.job = same.job;
  if (run.fingerprint.times == 0) run.fingerprint.times = same.fingerprint.times;
  if (same.origin.run != 0) run.origin = same.origin;
  if (run.origin.time.empty()) run.origin.time = same.origin.time;
  for (const PlatformClue& clue : same.clues) {
    if (!has_item(run.clues, clue)) run.clues.push_back(clue);
  }
  run.has_baseline = run.has_baseline || same.has_baseline;
  kept.machine = Machine(run, policy);
  other.is_folded = true;
}

/// The files of a loop, such as `7.log` and `8.log`. Two short runs can print the very same bytes,
/// and where others of their series differ, they are runs and not copies.
class Series {
 public:
  explicit Series(const Files& files) {
    for (const FileOfRun* file : files) {
      contents_[series_of(file->run->source)].insert(file->run->fingerprint.text);
      for (const OtherFile& record : file->run->other_files)
        contents_[series_of(record.source)].insert(record.text);
    }
  }

  /// Whether the run has another file of this one's series already.
  bool has_place_taken(const Run& run, const std::string& source) const {
    const std::string series = series_of(source);
    const auto is_another = [&](const std::string& own) {
      return own != source && series_of(own) == series;
    };
    return contents_.at(series).size() > 1 &&
           (is_another(run.source) ||
            std::ranges::any_of(run.other_files, is_another, &OtherFile::source));
  }

 private:
  std::map<std::string, std::set<uint64_t>> contents_;
};

void fold_copies(const Files& files, const Policy& policy) {
  const Series series(files);
  std::map<uint64_t, Files> by_text;
  for (FileOfRun* file : files) {
    const Run& run = *file->run;
    if (run.fingerprint.text == 0) continue;
    const auto candidates = last_of(by_text[run.fingerprint.text]);
    const auto original = std::ranges::find_if(candidates, [&](const FileOfRun* other) {
      // The jobs of one log share its fingerprint.
      return may_be_one_run(*file, *other) && (run.is_junit || run.passed == other->run->passed) &&
             !series.has_place_taken(*other->run, run.source);
    });
    if (original != candidates.end()) {
      if (run.is_junit == (*original)->run->is_junit) copy_baseline_results(*(*original)->run, run);
      take_over(**original, *file, policy);
      continue;
    }
    by_text[run.fingerprint.text].push_back(file);
    for (const OtherFile& record : run.other_files) {
      if (record.is_junit) by_text[record.text].push_back(file);
    }
  }
}

std::string_view without_endings(std::string_view source) {
  const std::string_view name = after_last(source, "/");
  return source.substr(0, source.size() - name.size() + before(name, ".").size());
}

void fold_junit_files(const Files& files, const Policy& policy) {
  Files logs;
  std::map<std::string_view, Files> logs_by_name;
  std::map<const FileOfRun*, JunitTwins> twins;
  for (FileOfRun* file : files) {
    if (file->is_folded || file->run->is_junit) continue;
    logs.push_back(file);
    logs_by_name[without_endings(file->run->source)].push_back(file);
  }
  // Runs can fail alike, so each file first tries the log that has its name.
  for (const bool by_name : {true, false}) {
    for (FileOfRun* xml : files) {
      if (xml->is_folded || !xml->run->is_junit) continue;
      for (FileOfRun* log :
           last_of(by_name ? logs_by_name[without_endings(xml->run->source)] : logs)) {
        if (!may_be_one_run(*log, *xml) ||
            !twins.try_emplace(log, *log->run).first->second.absorb(*xml->run))
          continue;
        take_over(*log, *xml, policy);
        break;
      }
    }
  }
}

void fold_duplicate_runs(std::vector<Run>& runs, const Policy& policy) {
  if (runs.size() < 2) return;
  replace_by_their_logs(runs, [&](const Run& a, const Run& b) {
    return Machine(a, policy).may_be(Machine(b, policy));
  });
  join_records_with_logs(runs);
  std::vector<FileOfRun> all;
  all.reserve(runs.size());
  Files files;
  for (Run& run : runs) {
    all.push_back({&run, Machine(run, policy)});
    if (run.has_tests) files.push_back(&all.back());
  }
  // The file that knows most is kept, and of equals the one whose name is no copy's.
  std::ranges::stable_sort(files, {}, [](const FileOfRun* file) {
    const Run& run = *file->run;
    return std::tuple(run.is_junit, -std::ssize(run.other_files), run.source.size());
  });
  fold_copies(files, policy);
  fold_junit_files(files, policy);
  std::vector<Run> kept;
  for (const FileOfRun& file : all) {
    if (!file.is_folded) kept.push_back(std::move(*file.run));
  }
  runs = std::move(kept);
}

/// Jobs that the user gives different dtypes, and no labels, are shown as different platforms.
void label_by_dtype(std::vector<Run>& runs, const Policy& policy) {
  const auto differs = [&](const Run& run) { return run.dtype != runs.front().dtype; };
  if (std::ranges::none_of(runs, differs)) return;
  for (Run& run : runs) {
    if (!run.dtype || !run.label.empty()) continue;
    const std::string platform = platform_of_run(run, policy).label;
    run.label = platform + (platform.empty() ? "" : "-") + std::string(name_of(*run.dtype));
  }
}

}  // namespace

Evidence with_distinct_runs(Evidence evidence, const Policy& policy) {
  label_by_dtype(evidence.runs, policy);
  fold_duplicate_runs(evidence.runs, policy);
  fold_duplicate_runs(evidence.baseline.runs, policy);
  return evidence;
}

}  // namespace nearmiss
