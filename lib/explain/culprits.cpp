#include "explain/culprits.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "explain/commit_search.hpp"
#include "explain/hunk_search.hpp"

namespace nearmiss::explain {
namespace {

using change::Change;
using change::Snapshot;

Culprit with_its_effect(const Cause& cause, const SoughtTest& test, const Outcome& reported) {
  if (cause.only_moves || test.before.fails()) return {.only_moves = cause.only_moves};
  Culprit culprit{.times_noise = cause.alone.times_noise};
  if (!are_alike(cause.alone, reported, test.has_steady_figures) ||
      cause.alone.verdict < reported.verdict)
    culprit.own_verdict = cause.alone.verdict;
  return culprit;
}

class CulpritFinder {
 public:
  CulpritFinder(const Subject& subject, std::span<const SoughtTest> tests,
                const Experiments<NamedState>& experiments)
      : subject_(subject), tests_(tests), experiments_(experiments), found_(tests.size()) {}

  Result<std::vector<Experiment>> find() && {
    // With fewer, halving the whole change is as quick, and sees a bug that hides behind another.
    constexpr size_t kManyCommits = 4;
    constexpr size_t kManyHunks = 8;
    commits_ = subject_.repository.commits_since(subject_.base);
    if (commits_.size() >= kManyCommits && subject_.change.hunks().size() >= kManyHunks) {
      search_commits();
    } else {
      search_hunks(subject_.change, tests_, {}, [](const ChangedLines& it) { return it; });
    }
    if (error_) return *error_;
    for (Experiment& experiment : found_) {
      if (experiment.blame == Blame::chance) {
        experiment.culprits.clear();
      } else if (!experiment.culprits.empty()) {
        experiment.blame = Blame::change;
      } else if (experiments_.is_time_up()) {
        experiment.blame = Blame::out_of_time;
      }
    }
    return std::move(found_);
  }

 private:
  template <class State>
  Experiments<State> through(std::function<NamedState(const State&)> name) const {
    return {[this, name](const State& state) { return experiments_.run(name(state)); },
            experiments_.is_time_up, experiments_.has_a_run_to_spare};
  }

  /// The state after the last commit is the working tree.
  Snapshot snapshot_at(size_t state) {
    if (state >= commits_.size()) return {};
    Result<Snapshot> files = subject_.repository.snapshot_of(commits_[state]);
    if (!files && !experiments_.is_time_up()) error_ = files.error();
    return files ? std::move(*files) : Snapshot{};
  }

  void search_commits() {
    commits_.insert(commits_.begin(), subject_.base);
    const bool is_clean = snapshot_at(commits_.size() - 1).empty();
    const auto name = [&](size_t state) {
      return NamedState{snapshot_at(state), fmt::format("commit {:.7}, {} of {}", commits_[state],
                                                        state, commits_.size() - 1)};
    };
    const change::Git& git = subject_.repository.git();
    for (const Step& step :
         find_steps(commits_.size() - (is_clean ? 1 : 0), tests_, through<size_t>(name))) {
      const Snapshot after = snapshot_at(step.to);
      const Result<Change> own = Change::between(snapshot_at(step.from), after, subject_.copy, git);
      const Result<Change> since = Change::between(after, {}, subject_.copy, git);
      if (error_ || experiments_.is_time_up()) return;
      if (!own || !since) {
        error_ = own ? since.error() : own.error();
        return;
      }
      const bool is_one_commit = step.to == step.from + 1 && step.to < commits_.size();
      search_hunks(*own, step.tests, is_one_commit ? commits_[step.to] : "",
                   [&](const ChangedLines& it) { return since->followed(it); });
    }
  }

  void search_hunks(const Change& change, std::span<const SoughtTest> tests,
                    const std::string& commit,
                    const std::function<ChangedLines(const ChangedLines&)>& as_it_stands_now) {
    const auto name = [&](const Edits& applied) {
      const auto is_applied = [&](const change::Hunk& hunk) {
        return std::ranges::any_of(hunk.edits, [&](size_t it) { return applied.contains(it); });
      };
      return NamedState{
          change.with(applied),
          fmt::format("with {} of {}", std::ranges::count_if(change.hunks(), is_applied),
                      counted(change.hunks().size(), "hunk"))};
    };
    const std::vector<Causes> causes = find_causes(change.hunks(), tests, through<Edits>(name));
    for (size_t i = 0; i < tests.size(); ++i) {
      const auto own = std::ranges::find(tests_, tests[i].number, &SoughtTest::number);
      Experiment& experiment = found_[static_cast<size_t>(own - tests_.begin())];
      // Without a hunk between them, two states can only differ by chance.
      if (causes[i].is_flaky || change.hunks().empty()) experiment.blame = Blame::chance;
      for (const Cause& cause : causes[i].all) {
        Culprit culprit = with_its_effect(cause, tests[i], own->after);
        culprit.commit = commit;
        for (const Edits& part : cause.parts)
          culprit.places.push_back(as_it_stands_now(change.describe(part)));
        if (!culprit.places.empty()) experiment.culprits.push_back(std::move(culprit));
      }
    }
  }

  const Subject& subject_;
  std::span<const SoughtTest> tests_;
  const Experiments<NamedState>& experiments_;
  std::vector<Experiment> found_;
  std::vector<std::string> commits_;
  MaybeError error_;
};

}  // namespace

Result<std::vector<Experiment>> find_culprits(const Subject& subject,
                                              std::span<const SoughtTest> tests,
                                              const Experiments<NamedState>& experiments) {
  return CulpritFinder(subject, tests, experiments).find();
}

}  // namespace nearmiss::explain
