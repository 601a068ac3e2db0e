#include "explain/commit_search.hpp"

#include <algorithm>
#include <map>

namespace nearmiss::explain {
namespace {

class CommitStates {
 public:
  explicit CommitStates(const StateRunner<size_t>& experiments) : experiments_(experiments) {}

  void search(CommitRange step) {
    if (step.tests.empty() || experiments_.is_time_up()) return;
    const std::optional<size_t> middle = find_a_state_that_runs(step);
    if (!middle) return steps_.push_back(std::move(step));
    CommitRange earlier{step.from, *middle};
    CommitRange later{*middle, step.to};
    for (SoughtTest test : step.tests) {
      const Outcome& outcome = known_.at(*middle).at(test.number);
      if (are_alike(outcome, test.after, test.has_steady_figures)) {
        test.after = outcome;
        earlier.tests.push_back(test);
      } else if (outcome.is_green() || are_alike(outcome, test.before, test.has_steady_figures)) {
        test.before = outcome;
        later.tests.push_back(test);
      }
    }
    search(std::move(earlier));
    search(std::move(later));
  }

  std::vector<CommitRange> steps() && { return std::move(steps_); }

 private:
  /// Commits that do not build come in rows, so the tries are spread out.
  std::optional<size_t> find_a_state_that_runs(const CommitRange& step) {
    for (const size_t eighths : {4U, 2U, 6U, 1U, 7U}) {
      const size_t state = step.from + ((step.to - step.from) * eighths + 4) / 8;
      if (state <= step.from || state >= step.to) continue;
      if (!known_.contains(state)) known_[state] = experiments_.run(state);
      const auto is_lost = [&](const SoughtTest& test) {
        return says_nothing(known_[state].at(test.number), test.after);
      };
      if (std::ranges::none_of(step.tests, is_lost)) return state;
    }
    return std::nullopt;
  }

  const StateRunner<size_t>& experiments_;
  std::map<size_t, Outcomes> known_;

  std::vector<CommitRange> steps_;
};

}  // namespace

std::vector<CommitRange> find_commit_ranges(size_t last, std::span<const SoughtTest> tests,
                                            const StateRunner<size_t>& experiments) {
  CommitStates states(experiments);
  states.search({0, last, {tests.begin(), tests.end()}});
  return std::move(states).steps();
}

}  // namespace nearmiss::explain
