#include "verdict/functions.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "support/unicode.hpp"
#include "verdict/case.hpp"

namespace nearmiss {
namespace {

struct Member {
  const Finding* finding;
  Assessment* assessment;

  Case facts() const { return {*finding, *assessment}; }
  Judgement& judgement() const { return assessment->judgement; }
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
    const Case facts = member.facts();
    if (facts.is_assumed() || !facts.measured.error || !facts.measured.explains_failure) continue;
    const double step = epsilon(facts.measured.precision.dtype);
    Worst& worst = by_epsilon[step];
    const double epsilons = std::max(facts.error().lenient / step, 1.0);
    if (epsilons >= worst.epsilons) worst = {&member, epsilons};
  }
  if (by_epsilon.size() < 2) return;
  const Worst& finest = by_epsilon.begin()->second;
  const Case facts = finest.member->facts();
  // Narrow types often compute in a wider one, and so cost fewer epsilons than their share. The
  // finest must therefore be past its own budget too.
  if (finest.member->judgement().verdict == Verdict::suspect ||
      facts.error().lenient <= facts.lenient_budget())
    return;
  for (auto coarser = std::next(by_epsilon.begin()); coarser != by_epsilon.end(); ++coarser) {
    const double limit = kAcrossPrecisions * coarser->second.epsilons;
    if (finest.epsilons <= limit) continue;
    Reason reason = facts.about_error(Rule::same_size_in_coarser_dtype, finest.epsilons, limit);
    reason.subject = name_of(coarser->second.member->facts().measured.precision.dtype);
    finest.member->judgement() = {Verdict::suspect, {std::move(reason)}};
    return;
  }
}

void share_the_gravest(const Members& members) {
  const Member& decider = *std::ranges::min_element(members, {}, [](const Member& member) {
    return std::pair(member.judgement().verdict, -member.facts().error().lenient);
  });
  const Judgement& gravest = decider.judgement();
  const std::string& test = decider.finding->failure->test;
  for (const Member& member : members) {
    if (member.judgement().verdict == gravest.verdict) continue;
    Reason reason{.rule = Rule::other_case};
    if (member.finding->failure->test != test) {
      constexpr size_t kLongestName = 200;
      const std::string_view path = before(test, "[");
      reason.subject =
          shorten(test.substr(path.size() - after_last(path, "::").size()), kLongestName);
    } else if (member.finding != decider.finding) {
      reason.rule = Rule::other_run;
      reason.subject = decider.finding->platform.label;
    }
    member.judgement() = {gravest.verdict, {std::move(reason)}, gravest.settled_by};
  }
}

}  // namespace

void judge_by_function(std::vector<Finding>& findings) {
  std::unordered_map<uint64_t, Members> functions;
  for (Finding& finding : findings) {
    for (Assessment& assessment : finding.assessments)
      functions[finding.function].push_back({&finding, &assessment});
  }
  for (const auto& [function, members] : functions) {
    compare_precisions(members);
    share_the_gravest(members);
  }
}

}  // namespace nearmiss
