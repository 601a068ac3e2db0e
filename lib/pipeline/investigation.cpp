#include "pipeline/investigation.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "evidence/recorded_run.hpp"
#include "explain/proof.hpp"
#include "explain/rust_probe.hpp"
#include "pipeline/trial.hpp"
#include "support/lists.hpp"

namespace nearmiss {
namespace {

using explain::NamedState;
using explain::Outcome;
using explain::Outcomes;
using explain::SoughtTest;
using Further = CopyRunner::Further;

/// With the same code.
using TwoRuns = std::array<Outcome, 2>;

bool is_steady(const TwoRuns& runs) {
  return runs[0].error == runs[1].error && runs[0].words == runs[1].words;
}

bool goes_either_way(const TwoRuns& runs) {
  return std::ranges::any_of(runs, &Outcome::fails) &&
         std::ranges::any_of(runs, &Outcome::is_green);
}

/// Why there is nothing to search for; empty if there is.
std::optional<Blame> blame_without_a_search(const TwoRuns& changed, const TwoRuns& base) {
  if (goes_either_way(changed)) return Blame::chance;
  if (changed[0].kind == Outcome::Kind::passed) return Blame::elsewhere;
  if (!changed[0].fails()) return Blame::not_run_here;
  if (goes_either_way(base)) return Blame::chance;
  if (are_alike(base[0], changed[0], is_steady(changed) && is_steady(base))) return Blame::base;
  if (base[0].kind == Outcome::Kind::unknown) return Blame::base_does_not_run;
  return std::nullopt;
}

std::string why_it_did_not_run(const CopyRun& ran) {
  const Run& run = ran.evidence.runs.front();
  if (!run.gaps.empty() && run.gaps.front().kind == GapKind::not_built)
    return run.gaps.front().cause;
  if (run.failures.empty()) return one_line(last_lines_of(ran.output));
  return run.failures.front().test + ": " + one_line(before(run.failures.front().message, "\n\n"));
}

class Investigator {
 public:
  Investigator(const Investigation& with, const std::vector<Failure>& tests, bool runs_all)
      : with_(with),
        tests_(tests),
        only_(runs_all ? std::span<const Failure>{} : tests),
        answers_{std::vector<Experiment>(tests.size()), std::vector<bool>(tests.size())} {}

  Result<Answers> answer() && {
    const NamedState changed{{}, "with the change"};
    const NamedState base{with_.subject.change.with({}), "on the base"};
    const std::array with_it{run(changed), run(changed)};
    CopyRun on_base = run({base.files, "on the base, with the noise"}, Further::noise);
    const CopyRun on_base_again = run(base);
    const Outcomes base_first = outcomes_in(on_base);
    const auto did_not_run = [](const Outcome& it) { return it.kind == Outcome::Kind::unknown; };
    if (std::ranges::any_of(base_first, did_not_run) && !with_.runner.has_stopped())
      answers_.warnings.push_back("the base does not run: " + why_it_did_not_run(on_base));
    probe_rust(on_base, with_it);
    add_measured(std::move(on_base), with_.subject.base);

    const std::array now{outcomes_in(with_it[0]), outcomes_in(with_it[1])};
    const Outcomes base_second = outcomes_in(on_base_again);
    for (size_t i = 0; i < tests_.size(); ++i)
      sort_out(i, {now[0][i], now[1][i]}, {base_first[i], base_second[i]});
    if (const MaybeError error = search()) return *error;
    measure_new_tests(base_first);
    prove_the_copy(now[0], base_first);
    return std::move(answers_);
  }

 private:
  CopyRun run(const NamedState& state, Further further = Further::none) {
    return with_.runner.run({state.files, only_, state.title, further});
  }

  Outcomes outcomes_in(const CopyRun& ran) const {
    Evidence evidence{ran.evidence.runs, {}, {answers_.measured}};
    for (Run& run : evidence.runs) run.was_compared = true;
    const Report report = with_.analyser.judge(std::move(evidence));
    Outcomes outcomes;
    outcomes.reserve(tests_.size());
    for (const Failure& test : tests_)
      outcomes.push_back(explain::outcome_of(test, report, ran.ended_well));
    return outcomes;
  }

  void add_measured(CopyRun ran, const std::string& commit) {
    std::erase_if(ran.evidence.runs, [](const Run& run) { return !run.has_tests; });
    for (Run& run : ran.evidence.runs) {
      run.source = commit.empty() ? "here" : "base";
      run.origin.commit = commit;
    }
    move_to_end(answers_.measured, ran.evidence.runs);
  }

  void probe_rust(CopyRun& on_base, const std::array<CopyRun, 2>& with_it) {
    const std::array now{outcomes_in(with_it[0]), outcomes_in(with_it[1])};
    const Outcomes before = outcomes_in(on_base);
    std::vector<Failure> passed;
    for (size_t i = 0; i < tests_.size(); ++i) {
      // Its runs would differ by more than their directions.
      if (before[i].is_green() && is_steady({now[0][i], now[1][i]})) passed.push_back(tests_[i]);
    }
    const explain::RustProbe probe(passed, with_.subject.change, with_.subject.copy);
    if (probe.empty()) return;
    std::vector<Recording> recordings;
    for (const Probe direction : {Probe::none, Probe::up, Probe::down, Probe::zero}) {
      recordings.push_back(
          probe.read(with_.runner.output_under(direction, {probe.state(), only_}), direction));
      if (recordings.front().tests.empty()) return;
    }
    add_recordings(on_base.evidence.runs.front(), std::move(recordings));
  }

  void sort_out(size_t test, const TwoRuns& changed, const TwoRuns& base) {
    std::optional<Blame> blame = blame_without_a_search(changed, base);
    const bool is_for_want_of_a_run = blame >= Blame::not_run_here;
    if (is_for_want_of_a_run && with_.runner.has_stopped()) blame = Blame::out_of_time;
    answers_.experiments[test] = {.blame = blame.value_or(Blame::not_found),
                                  .is_a_new_test = base[0].kind == Outcome::Kind::absent};
    answers_.has_passed[test] = std::ranges::any_of(changed, &Outcome::is_green);
    if (!blame)
      sought_.push_back({test, base[0], changed[0], is_steady(changed) && is_steady(base)});
  }

  MaybeError search() {
    if (sought_.empty()) return std::nullopt;
    Result<std::vector<Experiment>> found =
        find_culprits(with_.subject, sought_,
                      {[&](const NamedState& state) { return outcomes_in(run(state)); },
                       [&] { return with_.runner.has_stopped(); },
                       [&] { return with_.runner.has_a_run_to_spare(); }});
    if (!found) return found.error();
    for (size_t i = 0; i < sought_.size(); ++i) {
      Experiment& experiment = answers_.experiments[sought_[i].number];
      experiment.blame = (*found)[i].blame;
      experiment.culprits = std::move((*found)[i].culprits);
    }
    return std::nullopt;
  }

  /// A test that passes here and not on the base has its noise from the code as it is now.
  void measure_new_tests(const Outcomes& on_base) {
    std::vector<Failure> tests;
    for (size_t i = 0; i < tests_.size(); ++i) {
      if (answers_.experiments[i].blame == Blame::elsewhere &&
          on_base[i].kind == Outcome::Kind::absent)
        tests.push_back(tests_[i]);
    }
    if (!tests.empty())
      add_measured(with_.runner.run({{}, tests, "the new tests, with the noise", Further::noise}),
                   "");
  }

  void prove_the_copy(const Outcomes& changed, const Outcomes& on_base) {
    std::vector<size_t> in_doubt;
    for (size_t i = 0; i < tests_.size(); ++i) {
      if (explain::needs_proof(answers_.experiments[i], on_base[i])) in_doubt.push_back(i);
    }
    if (in_doubt.empty() || with_.subject.change.hunks().empty()) return;
    for (const explain::SpoiltState& spoilt :
         spoilt_states(with_.subject, tests_, with_.python.has_started())) {
      const Outcomes outcomes = outcomes_in(run(spoilt.state));
      for (const size_t test : in_doubt) {
        Experiment& experiment = answers_.experiments[test];
        if (with_.runner.has_stopped() && experiment.blame == Blame::base)
          experiment.blame = Blame::out_of_time;
        if (outcomes[test].is_a_misfit && outcomes[test].words != changed[test].words) continue;
        if (!are_alike(outcomes[test], changed[test], false)) continue;
        experiment = {Blame::copy_not_used};
        answers_.unproven = spoilt.complaint;
      }
    }
  }

  const Investigation& with_;
  const std::vector<Failure>& tests_;
  std::span<const Failure> only_;
  Answers answers_;
  std::vector<SoughtTest> sought_;
};

}  // namespace

Result<Answers> investigate(const Investigation& with, const std::vector<Failure>& tests,
                            bool runs_the_others_too) {
  return Investigator(with, tests, runs_the_others_too).answer();
}

}  // namespace nearmiss
