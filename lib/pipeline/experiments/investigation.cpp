#include "pipeline/experiments/investigation.hpp"

#include <algorithm>

#include "change/file_kinds.hpp"
#include "facts/baseline.hpp"
#include "pipeline/edits/command_run.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

using explain::NamedState;
using explain::Outcome;
using explain::Outcomes;
using explain::RunSettings;
using explain::SoughtTest;

/// With the same code.
using TwoRuns = std::array<Outcome, 2>;

bool goes_either_way(const TwoRuns& runs) {
  return std::ranges::any_of(runs, &Outcome::fails) &&
         std::ranges::any_of(runs, &Outcome::is_green);
}

/// Why there is nothing to search for; empty if there is.
std::optional<Blame> blame_without_a_search(const SoughtTest& test, const TwoRuns& changed,
                                            const TwoRuns& base) {
  if (goes_either_way(changed)) return Blame::chance;
  if (test.after.kind == Outcome::Kind::passed) return Blame::elsewhere;
  if (!test.after.fails()) return Blame::not_run_here;
  if (test.before.kind == Outcome::Kind::unknown) return Blame::base_does_not_run;
  if (!are_alike(test.before, test.after, test.has_steady_figures)) return std::nullopt;
  if (goes_either_way(base)) return Blame::chance;
  const bool may_have_grown = std::min(changed[0].error(), changed[1].error()) >
                              kGraveGrowth * std::max(base[0].error(), base[1].error());
  return may_have_grown ? Blame::not_found : Blame::base;
}

std::string why_it_did_not_run(const CopyRun& ran) {
  const Run& run = ran.evidence.runs.front();
  if (!run.gaps.empty() && run.gaps.front().kind == GapKind::not_built)
    return run.gaps.front().cause;
  if (run.failures.empty()) return one_line(last_lines_of(ran.output));
  return run.failures.front().test + ": " + one_line(before(run.failures.front().message, "\n\n"));
}

bool is_in_python(const Failure& test) {
  const auto is_python = [](std::string_view file) {
    return change::code_in(file) == change::Code::python;
  };
  return is_python(test.id.file) || (!test.frames.empty() && is_python(test.frames.front().file));
}

class Investigator {
 public:
  Investigator(const ExperimentTools& tools, const std::vector<Failure>& tests,
               const RunSettings& settings)
      : tools_(tools), tests_(tests), settings_(settings), runs_(tools, tests) {
    answers_.of_tests.resize(tests.size());
  }

  Result<Answers> answer() && {
    compare_with_the_base();
    if (const MaybeError error = search()) return *error;
    // A test that passes here, and that the base lacks, has its noise from the code as it is.
    measure({{}, "with the change"}, [&](const SoughtTest& it) {
      return experiment_of(it).blame == Blame::elsewhere && experiment_of(it).is_a_new_test;
    });
    prove();
    answers_.measured = std::move(runs_).measured();
    return std::move(answers_);
  }

 private:
  Experiment& experiment_of(const SoughtTest& test) {
    return answers_.of_tests[test.number].experiment;
  }

  void measure(const NamedState& state, const std::function<bool(const SoughtTest&)>& is_wanted) {
    std::vector<bool> wanted;
    std::ranges::transform(all_, std::back_inserter(wanted), is_wanted);
    if (has_item(wanted, true)) runs_.measure(state, settings_, wanted, tools_.subject.base);
  }

  void compare_with_the_base() {
    const NamedState changed{{}, "with the change"};
    const NamedState base{tools_.subject.change.with({}), "on the base"};
    const std::array with_it{runs_.run(changed, settings_), runs_.run(changed, settings_)};
    const std::array without{
        runs_.run(base, settings_),
        runs_.measure(base, settings_, std::vector(tests_.size(), true), tools_.subject.base)};
    const std::array now{runs_.outcomes_in(with_it[0]), runs_.outcomes_in(with_it[1])};
    const std::array then{runs_.outcomes_in(without[0]), runs_.outcomes_in(without[1])};
    for (size_t i = 0; i < tests_.size(); ++i)
      sort_out(i, {now[0][i], now[1][i]}, {then[0][i], then[1][i]});
    const auto lacks_a_base = [](const Answer& it) {
      return it.experiment.blame == Blame::base_does_not_run;
    };
    if (std::ranges::any_of(answers_.of_tests, lacks_a_base))
      answers_.warnings.push_back("the base does not run: " + why_it_did_not_run(without[0]));
  }

  void sort_out(size_t number, const TwoRuns& changed, const TwoRuns& base) {
    const bool is_steady = changed[0].error() == changed[1].error() &&
                           changed[0].message == changed[1].message && !goes_either_way(base);
    const SoughtTest test{number, base[goes_either_way(base) && base[1].fails() ? 1 : 0],
                          changed[0], is_steady};
    std::optional<Blame> blame = blame_without_a_search(test, changed, base);
    if (blame >= Blame::not_run_here && tools_.runner.has_stopped()) blame = Blame::out_of_time;
    answers_.of_tests[number] = {{.blame = blame.value_or(Blame::not_found),
                                  .is_a_new_test = test.before.kind == Outcome::Kind::absent},
                                 std::ranges::any_of(changed, &Outcome::is_green)};
    all_.push_back(test);
    if (!blame) sought_.push_back(test);
  }

  MaybeError search() {
    if (sought_.empty()) return std::nullopt;
    Result<std::vector<explain::SearchResult>> found = find_culprits(
        tools_.subject, sought_,
        {[&](const NamedState& state) { return runs_.outcomes_in(runs_.run(state, settings_)); },
         [&] { return tools_.runner.has_stopped(); },
         [&] { return tools_.runner.has_a_run_to_spare(); }});
    if (!found) return found.error();
    std::map<const change::Snapshot*, std::set<size_t>> new_tests;
    for (size_t i = 0; i < sought_.size(); ++i) {
      Experiment& experiment = experiment_of(sought_[i]);
      explain::SearchResult& own = (*found)[i];
      experiment.blame = own.blame;
      experiment.culprits = std::move(own.culprits);
      if (own.where_it_passes) new_tests[own.where_it_passes.get()].insert(sought_[i].number);
    }
    for (const auto& entry : new_tests) {
      measure({*entry.first, "without the culprits"},
              [&](const SoughtTest& it) { return entry.second.contains(it.number); });
    }
    return std::nullopt;
  }

  void prove() {
    std::vector<SoughtTest> in_doubt;
    std::ranges::copy_if(all_, std::back_inserter(in_doubt), [&](const SoughtTest& it) {
      return explain::needs_proof(experiment_of(it), it.before);
    });
    if (in_doubt.empty() || tools_.subject.change.hunks().empty()) return;
    const auto run = [&](const NamedState& state, const RunSettings& settings) {
      return runs_.outcomes_in(runs_.run(state, settings));
    };
    const std::vector<explain::Doubt> doubts =
        explain::prove({tools_.subject, settings_, run, std::ranges::any_of(tests_, is_in_python),
                        tools_.python.has_started()},
                       in_doubt);
    for (size_t i = 0; i < in_doubt.size(); ++i) {
      Answer& answer = answers_.of_tests[in_doubt[i].number];
      if (tools_.runner.has_stopped()) {
        if (answer.experiment.blame == Blame::base) answer.experiment.blame = Blame::out_of_time;
        continue;
      }
      answer.doubt = doubts[i];
      if (!answer.doubt.complaint.empty()) answer.experiment = {Blame::copy_not_used};
    }
  }

  const ExperimentTools& tools_;
  const std::vector<Failure>& tests_;
  RunSettings settings_;
  TestRuns runs_;
  Answers answers_;
  std::vector<SoughtTest> all_;
  std::vector<SoughtTest> sought_;  ///< Those of them that differ on the base.
};

}  // namespace

Result<Answers> investigate(const ExperimentTools& tools, const std::vector<Failure>& tests,
                            const RunSettings& settings) {
  return Investigator(tools, tests, settings).answer();
}

}  // namespace nearmiss
