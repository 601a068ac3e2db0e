#include "evidence/merge.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "support/lists.hpp"

namespace nearmiss {
namespace {

/// Tells apart the logs of two shards that have the same file name.
uint64_t fingerprint(const Run& run) {
  uint64_t hash = run.passed;
  for (const uint64_t pass : run.passes) hash = stable_hash("", hash ^ pass);
  for (const PlatformClue& clue : run.clues) hash = stable_hash(clue.text, hash);
  for (const Failure& failure : run.failures) {
    hash = stable_hash(failure.message, stable_hash(failure.test, hash + failure.log_line));
  }
  return hash;
}

std::string_view folder_of(std::string_view path) {
  return path.substr(0, path.size() - after_last(path, "/").size());
}

/// A file named `<number>_<name>.txt`: a whole job, or one of its steps.
struct Numbered {
  int64_t number = 0;
  std::string_view name;
};

std::optional<Numbered> numbered(std::string_view path) {
  std::string_view name = after_last(path, "/");
  const bool negative = consume(name, "-");
  const auto number = parse_count(consume_while(name, is_digit));
  if (!number || !consume(name, "_") || !consume_suffix(name, ".txt")) return std::nullopt;
  return Numbered{negative ? -1 : static_cast<int64_t>(*number), trim(name)};
}

std::string_view stated_job_name(const Run& run) {
  const auto clue = std::ranges::find(run.clues, ClueKind::job_name, &PlatformClue::kind);
  return clue == run.clues.end() ? std::string_view{} : clue->text;
}

/// Adds the steps' files, in order, to their job. A test that fails in several is one failure.
void add_steps(Run& job, const std::vector<Run*>& steps) {
  std::unordered_map<uint64_t, size_t> place_of_test;
  for (Run* step : steps) {
    for (Failure& failure : step->failures) {
      failure.log = step->source;
      const size_t place =
          place_of_test.try_emplace(test_hash(failure.suite, failure.test), job.failures.size())
              .first->second;
      if (place == job.failures.size() || failure.test.empty() ||
          job.failures[place].log == step->source) {
        job.failures.push_back(std::move(failure));
      } else {
        job.failures[place].attempts += failure.attempts;
        move_to_end(job.failures[place].comparisons, failure.comparisons);
      }
    }
    for (const std::string& warning : step->warnings)
      job.warnings.push_back(std::string(after_last(step->source, "/")) + ": " + warning);
    job.has_tests = std::exchange(step->has_tests, false) || job.has_tests;
    job.passed += step->passed;
    move_to_end(job.clues, step->clues);
    move_to_end(job.passes, step->passes);
    move_to_end(job.passed_siblings, step->passed_siblings);
  }
  sort_and_drop_repeats(job.passes);
}

/// The whole-job files, by the name that the folder of their steps would have.
std::map<std::string, Run*> whole_jobs(std::vector<Run>& runs) {
  std::map<std::string, Run*> jobs;
  for (Run& run : runs) {
    const auto file = numbered(run.source);
    if (!file) continue;
    Run*& job = jobs[std::string(folder_of(run.source)).append(file->name) + "/"];
    // An older backend adds a second copy under a negative number, which sorts first.
    if (job != nullptr && job->source.at(folder_of(job->source).size()) == '-')
      job->has_tests = false;
    job = &run;
  }
  return jobs;
}

void fold_steps(std::vector<Run>& runs) {
  const std::map<std::string, Run*> jobs = whole_jobs(runs);
  std::map<std::string, std::vector<Run*>> folders;
  for (Run& run : runs) {
    if (numbered(run.source) || run.source.ends_with("/system.txt")) {
      folders[std::string(folder_of(run.source))].push_back(&run);
    }
  }
  std::vector<Run> from_steps;
  for (auto& [folder, files] : folders) {
    const auto whole = jobs.find(folder);
    const auto marks_steps = [](const Run* file) {
      return file->source.ends_with("/system.txt") || file->source.ends_with("_Set up job.txt");
    };
    if (whole == jobs.end() && std::ranges::none_of(files, marks_steps)) continue;
    std::ranges::sort(files, {}, [](const Run* file) {
      return numbered(file->source).value_or(Numbered{}).number;
    });
    const std::string path = folder.substr(0, folder.size() - 1);
    Run job{
        .source = path, .job = std::string(after_last(path, "/")), .label = files.front()->label};
    add_steps(job, files);
    if (whole == jobs.end()) {
      from_steps.push_back(std::move(job));
      continue;
    }
    whole->second->job = job.job;
    std::erase_if(job.clues,
                  [](const PlatformClue& clue) { return clue.kind != ClueKind::labels; });
    move_to_end(whole->second->clues, job.clues);
  }
  // File and folder can spell a job's name differently; its header does not.
  std::set<std::string_view> stated;
  for (const auto& [folder, job] : jobs) {
    if (job->has_tests) stated.insert(stated_job_name(*job));
  }
  stated.erase("");
  std::erase_if(from_steps, [&](const Run& job) { return stated.contains(stated_job_name(job)); });
  move_to_end(runs, from_steps);
}

}  // namespace

Evidence merge(std::vector<Evidence> parts) {
  Evidence all;
  std::map<std::tuple<std::string, std::string, std::string, uint64_t>, Run*> ordered;
  for (Evidence& part : parts) {
    move_to_end(all.errors, part.errors);
    for (Run& run : part.runs) {
      Run& kept = *ordered.try_emplace({run.source, run.job, run.label, fingerprint(run)}, &run)
                       .first->second;
      // A report knows more than the log that it was made from.
      for (size_t i = 0; i < std::min(kept.failures.size(), run.failures.size()); ++i)
        kept.failures[i].passed_in_baseline |= run.failures[i].passed_in_baseline;
    }
  }
  sort_and_drop_repeats(all.errors);
  for (const auto& [key, run] : ordered) all.runs.push_back(std::move(*run));
  return all;
}

std::vector<Run> jobs_of_input(const std::string& input, std::vector<Run> runs) {
  std::ranges::stable_sort(runs, {}, &Run::source);
  if (runs.size() > 1) fold_steps(runs);
  for (Run& run : runs) {
    if (const std::string_view name = stated_job_name(run); !name.empty()) run.job = name;
  }
  if (runs.size() == 1) return runs;
  std::erase_if(runs, [](const Run& run) { return !run.has_tests; });
  if (runs.empty()) runs.push_back({.source = input});
  return runs;
}

}  // namespace nearmiss
