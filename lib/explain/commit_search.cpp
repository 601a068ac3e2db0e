#include "explain/commit_search.hpp"

#include <algorithm>
#include <map>

namespace nearmiss::explain {
namespace {

class History {
 public:
  explicit History(const Experiments<size_t>& experiments) : experiments_(experiments) {}

  /// The later half comes first, since a pass there makes the earlier one moot.
  void search(Step step) {
    std::erase_if(step.tests, [&](const SoughtTest& it) {
      return !it.after.fails() || last_green_[it.number] >= step.to ||
             are_alike(it.before, it.after, it.has_steady_figures);
    });
    if (step.tests.empty() || experiments_.is_time_up()) return;
    const std::optional<size_t> middle = find_a_state_that_runs(step);
    if (!middle) return steps_.push_back(std::move(step));
    Step earlier{step.from, *middle, step.tests};
    step.from = *middle;
    for (size_t i = 0; i < step.tests.size(); ++i) {
      const size_t test = step.tests[i].number;
      const Outcome& outcome = known_.at(*middle).at(test);
      earlier.tests[i].after = step.tests[i].before = outcome;
      if (outcome.is_green()) last_green_[test] = std::max(last_green_[test], *middle);
    }
    search(std::move(step));
    search(std::move(earlier));
  }

  std::vector<Step> steps() && {
    std::ranges::reverse(steps_);
    return std::move(steps_);
  }

 private:
  /// Commits that do not build come in rows, so the tries are spread out.
  std::optional<size_t> find_a_state_that_runs(const Step& step) {
    for (const size_t eighths : {4U, 2U, 6U, 1U, 7U}) {
      const size_t state = step.from + ((step.to - step.from) * eighths + 4) / 8;
      if (state <= step.from || state >= step.to) continue;
      if (!known_.contains(state)) known_[state] = experiments_.run(state);
      const auto says_nothing = [&](const SoughtTest& test) {
        const Outcome& outcome = known_[state].at(test.number);
        return outcome.kind == Outcome::Kind::unknown ||
               (outcome.is_a_misfit && outcome.words != test.after.words);
      };
      if (std::ranges::none_of(step.tests, says_nothing)) return state;
    }
    return std::nullopt;
  }

  const Experiments<size_t>& experiments_;
  std::map<size_t, Outcomes> known_;
  std::map<size_t, size_t> last_green_;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> find_steps(size_t last, std::span<const SoughtTest> tests,
                             const Experiments<size_t>& experiments) {
  History history(experiments);
  history.search({0, last, {tests.begin(), tests.end()}});
  return std::move(history).steps();
}

}  // namespace nearmiss::explain
