#include "explain/culprits.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "explain/commit_search.hpp"
#include "explain/hunk_search.hpp"

namespace nearmiss::explain {
namespace {

using change::Change;
using change::Snapshot;

Culprit with_its_effect(const Cause& cause, const SoughtTest& test) {
  if (cause.only_moves || test.before.fails()) return {.only_moves = cause.only_moves};
  Culprit culprit{.times_noise = cause.alone.times_noise};
  if (!are_alike(cause.alone, test.after, test.has_steady_figures) ||
      cause.alone.verdict < test.after.verdict)
    culprit.own_verdict = cause.alone.verdict;
  return culprit;
}

class CulpritFinder {
 public:
  CulpritFinder(const ChangeUnderTest& subject, const StateRunner<NamedState>& experiments)
      : subject_(subject), experiments_(experiments) {}

  Result<std::vector<SearchResult>> find(std::span<const SoughtTest> tests) && {
    // With fewer, halving the whole change is as quick, and sees a bug that hides behind another.
    constexpr size_t kManyCommits = 4;
    constexpr size_t kManyHunks = 8;
    commits_ = subject_.repository.commits_since(subject_.base);
    if (commits_.size() >= kManyCommits && subject_.change.hunks().size() >= kManyHunks)
      search_commits(tests);
    if (error_) return *error_;
    std::vector<SoughtTest> rest;
    std::ranges::copy_if(tests, std::back_inserter(rest), [&](const SoughtTest& it) {
      return found_[it.number].blame == Blame::not_found;
    });
    if (!rest.empty()) search_hunks(subject_.change, rest);
    std::vector<SearchResult> all;
    for (const SoughtTest& test : tests) {
      SearchResult& found = all.emplace_back(std::move(found_[test.number]));
      if (found.blame == Blame::not_found && experiments_.is_time_up())
        found.blame = Blame::out_of_time;
    }
    return all;
  }

 private:
  template <class State>
  StateRunner<State> through(const std::function<NamedState(const State&)>& name) const {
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

  void search_commits(std::span<const SoughtTest> tests) {
    commits_.insert(commits_.begin(), subject_.base);
    const bool is_clean = snapshot_at(commits_.size() - 1).empty();
    const auto name = [&](size_t state) {
      return NamedState{snapshot_at(state), fmt::format("commit {:.7}, {} of {}", commits_[state],
                                                        state, commits_.size() - 1)};
    };
    const change::Git& git = subject_.repository.git();
    for (const CommitRange& step :
         find_commit_ranges(commits_.size() - (is_clean ? 1 : 0), tests, through<size_t>(name))) {
      const Snapshot after = snapshot_at(step.to);
      const Result<Change> own = Change::between(snapshot_at(step.from), after, subject_.copy, git);
      const Result<Change> since = Change::between(after, {}, subject_.copy, git);
      if (error_ || experiments_.is_time_up()) return;
      if (!own || !since) {
        error_ = own ? since.error() : own.error();
        return;
      }
      search_hunks(*own, step.tests);
      const bool is_one_commit = step.to == step.from + 1 && step.to < commits_.size();
      for (const SoughtTest& test : step.tests)
        bring_up_to_date(found_[test.number], *since, is_one_commit ? commits_[step.to] : "");
    }
  }

  /// Lines that a later commit has put back cannot be what breaks the test now.
  void bring_up_to_date(SearchResult& found, const Change& since, const std::string& commit) const {
    bool stands = true;
    for (Culprit& culprit : found.culprits) {
      culprit.commit = commit;
      for (ChangedLines& lines : culprit.places) lines = since.followed(lines);
      stands = stands && subject_.change.touches(culprit.places.front());
    }
    if (!stands) found = {};
  }

  void search_hunks(const Change& change, std::span<const SoughtTest> tests) {
    const auto name = [&](const Pieces& applied) {
      const auto is_applied = [&](const change::Hunk& hunk) {
        return std::ranges::any_of(hunk.pieces, [&](size_t it) { return applied.contains(it); });
      };
      return NamedState{
          change.with(applied),
          fmt::format("with {} of {}", std::ranges::count_if(change.hunks(), is_applied),
                      counted(change.hunks().size(), "hunk"))};
    };
    const std::vector<Causes> causes = find_causes(change.hunks(), tests, through<Pieces>(name));
    std::map<Pieces, std::shared_ptr<const Snapshot>> states;
    for (size_t i = 0; i < tests.size(); ++i) {
      SearchResult& found = found_[tests[i].number];
      // Without a hunk between them, two states can only differ by chance.
      if (causes[i].is_flaky || change.hunks().empty()) found.blame = Blame::chance;
      for (const Cause& cause : causes[i].all) {
        Culprit culprit = with_its_effect(cause, tests[i]);
        for (const Pieces& part : cause.parts) culprit.places.push_back(change.describe(part));
        if (culprit.places.empty()) continue;
        found.culprits.push_back(std::move(culprit));
        found.blame = Blame::change;
      }
      if (const std::optional<Pieces>& passing = causes[i].where_it_passes) {
        std::shared_ptr<const Snapshot>& state = states[*passing];
        if (!state) state = std::make_shared<const Snapshot>(change.with(*passing));
        found.where_it_passes = state;
      }
    }
  }

  const ChangeUnderTest& subject_;
  const StateRunner<NamedState>& experiments_;
  std::map<size_t, SearchResult> found_;
  std::vector<std::string> commits_;
  MaybeError error_;
};

}  // namespace

Result<std::vector<SearchResult>> find_culprits(const ChangeUnderTest& subject,
                                                std::span<const SoughtTest> tests,
                                                const StateRunner<NamedState>& experiments) {
  return CulpritFinder(subject, experiments).find(tests);
}

}  // namespace nearmiss::explain
