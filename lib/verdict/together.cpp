#include "verdict/together.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include "verdict/by_experiment.hpp"
#include "verdict/verdict_input.hpp"

namespace nearmiss {
namespace {

struct Member {
  const FailureFacts* test;
  JudgedComparison* comparison;

  VerdictInput input() const { return {*test, *comparison->facts}; }
  Judgement& judgement() const { return comparison->judgement; }
};
using Members = std::vector<Member>;

/// Rounding is about the same number of epsilons in every dtype, and a bug about the same size.
void compare_precisions(const Members& members) {
  struct Worst {
    const Member* member = nullptr;
    double epsilons = 1;  // No dtype does better than its last place.
  };
  std::map<double, Worst> by_epsilon;
  for (const Member& member : members) {
    const VerdictInput input = member.input();
    const bool is_measured = member.judgement().reasons.front().movement.has_value();
    if (is_measured || input.is_assumed() || !input.measured.error ||
        !input.measured.explains_failure)
      continue;
    const double step = epsilon(input.measured.precision.dtype);
    Worst& worst = by_epsilon[step];
    const double epsilons = std::max(input.error().lenient / step, 1.0);
    if (epsilons >= worst.epsilons) worst = {&member, epsilons};
  }
  if (by_epsilon.size() < 2) return;
  const Worst& finest = by_epsilon.begin()->second;
  const VerdictInput input = finest.member->input();
  // Narrow types often compute in a wider one, and so cost fewer epsilons than their share. The
  // finest must therefore be past its own budget too.
  if (finest.member->judgement().verdict == Verdict::suspect ||
      input.error().lenient <= input.lenient_budget())
    return;
  for (auto coarser = std::next(by_epsilon.begin()); coarser != by_epsilon.end(); ++coarser) {
    const double limit = kAcrossPrecisions * coarser->second.epsilons;
    if (finest.epsilons <= limit) continue;
    Reason reason = input.about_error(Rule::same_size_in_coarser_dtype, finest.epsilons, limit);
    reason.subject = name_of(coarser->second.member->input().measured.precision.dtype);
    finest.member->judgement() = {Verdict::suspect, {std::move(reason)}};
    return;
  }
}

/// A bug costs about the same in each test that meets it. Where the tolerance is strict it is far
/// over, and where that is loose it passes for a near miss.
void doubt_beside_bugs(const Members& in_file) {
  std::set<double> errors_of_bugs;
  for (const Member& member : in_file) {
    const double error = member.input().error().lenient;
    if (member.judgement().verdict == Verdict::suspect && std::isnormal(error))
      errors_of_bugs.insert(error);
  }
  for (const Member& member : in_file) {
    Judgement& judgement = member.judgement();
    const bool rests_on_tolerance =
        judgement.rule() == Rule::near_miss ||
        (judgement.rule() == Rule::precision && member.input().is_guessed_from_tolerance());
    const double error = member.input().error().strict;
    const auto alike = errors_of_bugs.lower_bound(error / kAlikeErrors);
    if (!rests_on_tolerance || alike == errors_of_bugs.end() || *alike > error * kAlikeErrors)
      continue;
    judgement.verdict = Verdict::unclear;
    judgement.reasons.push_back({Rule::bug_nearby, error, *alike});
    judgement.settled_by = NextStep::other_failure;
  }
}

/// What an op's bug adds to its other tests' errors is not known until it is mended.
void hold_back_beside_bugs(const Members& of_an_op) {
  const auto is_suspect = [](const Member& it) {
    return it.judgement().verdict == Verdict::suspect;
  };
  if (std::ranges::none_of(of_an_op, is_suspect)) return;
  for (const Member& member : of_an_op) {
    Judgement& judgement = member.judgement();
    if (judgement.verdict != Verdict::unclear) continue;
    judgement.reasons.push_back({.rule = Rule::bug_in_same_op, .subject = member.test->op});
    judgement.settled_by = NextStep::other_failure;
  }
}

void share_the_gravest(const Members& members) {
  const Member& decider = *std::ranges::min_element(members, {}, [](const Member& member) {
    return std::pair(member.judgement().verdict, -member.input().error().lenient);
  });
  const Judgement& gravest = decider.judgement();
  const std::string& test = decider.test->failure->test;
  for (const Member& member : members) {
    if (member.judgement().verdict == gravest.verdict) continue;
    Reason reason{.rule = Rule::other_case};
    if (member.test->failure->test != test) {
      reason.subject = without_file_and_classes(test);
    } else if (member.test != decider.test) {
      reason.rule = Rule::other_run;
      reason.subject = decider.test->platform.label;
    }
    member.judgement() = {gravest.verdict, {std::move(reason)}, gravest.settled_by};
  }
}

}  // namespace

void judge_together(std::vector<FailureVerdict>& verdicts) {
  std::unordered_map<uint64_t, Members> functions;
  std::map<std::pair<const Run*, std::string_view>, Members> files;
  std::map<std::pair<const Run*, std::string_view>, Members> ops;
  for (FailureVerdict& verdict : verdicts) {
    const FailureFacts& test = *verdict.facts;
    for (JudgedComparison& comparison : verdict.comparisons) {
      functions[test.function].push_back({&test, &comparison});
      if (!test.op.empty()) ops[{test.run, test.op}].push_back({&test, &comparison});
      if (test.has_own_line())
        files[{test.run, test.location->file}].push_back({&test, &comparison});
    }
  }
  for (const auto& [function, members] : functions) compare_precisions(members);
  for (const auto& [file, members] : files) doubt_beside_bugs(members);
  judge_by_experiments(verdicts);
  for (const auto& [function, members] : functions) share_the_gravest(members);
  for (const auto& [op, members] : ops) hold_back_beside_bugs(members);
}

}  // namespace nearmiss
