#include "summary/patterns.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "facts/location.hpp"
#include "support/brackets.hpp"
#include "support/echoed_call.hpp"
#include "support/lists.hpp"
#include "support/parallel.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

using FailedCases = std::vector<const Finding*>;

/// Those of one parameterised test in one run.
struct Cases {
  FailedCases failed;
  std::vector<std::string_view> passed;
};

/// The values in `test[a-b--1-1e-05]`: a, b, -1 and 1e-05.
std::vector<std::string_view> parameters_of(std::string_view test) {
  std::string_view id = after(test, "[");
  consume_suffix(id, "]");
  std::vector<std::string_view> values;
  values.reserve(kUsualParts);
  size_t start = 0;
  for (size_t at = 1; at < id.size(); ++at) {
    const bool in_exponent = at >= 2 && id[at - 1] == 'e' && is_digit(id[at - 2]);
    if (id[at] != '-' || at == start || in_exponent) continue;
    values.push_back(id.substr(start, at - start));
    start = at + 1;
  }
  values.push_back(id.substr(start));
  return values;
}

/// The argument that the id's value stands for, from the arguments that every failure shares.
std::string spell_parameter(const FailedCases& failures, std::string_view value, size_t position,
                            bool is_unique) {
  std::vector<Argument> shared = failures.front()->facts.failure->arguments;
  for (const Finding* finding : failures) {
    const std::vector<Argument>& own = finding->facts.failure->arguments;
    std::erase_if(shared, [&](const Argument& argument) {
      return std::ranges::find(own, argument) == own.end();
    });
  }
  // pytest spells a value that has no simple text as its name and an index: `dtype0`.
  std::erase_if(shared, [&](const Argument& argument) {
    std::string_view index = value;
    return replace_all(argument.value, "'", "") != value &&
           !(consume(index, argument.name) && is_all_digits(index));
  });
  // The test's own arguments come first, and those of its helpers after them.
  if (!shared.empty() && is_unique)
    return backticked(shared.front().name + "=" + shared.front().value);
  // A bare number says little, and a value that stands twice must be told from its twin.
  const bool speaks_for_itself = is_unique && !parse_number(value);
  return speaks_for_itself ? backticked(value)
                           : fmt::format("{} as parameter {}", backticked(value), position + 1);
}

std::string separating_parameter(const FailedCases& failures,
                                 const std::vector<std::string_view>& passes) {
  const std::string& test = failures.front()->facts.failure->test;
  const std::vector<std::string_view> first = parameters_of(test);
  std::vector<bool> shared(first.size(), true);
  for (const Finding* finding : failures) {
    const std::vector<std::string_view> own = parameters_of(finding->facts.failure->test);
    if (own.size() != first.size()) return {};
    for (size_t i = 0; i < own.size(); ++i) shared[i] = shared[i] && own[i] == first[i];
  }
  std::vector<size_t> passes_alike(first.size());
  for (const std::string_view pass : passes) {
    const std::vector<std::string_view> own = parameters_of(pass);
    if (own.size() != first.size()) return {};
    for (size_t i = 0; i < own.size(); ++i) passes_alike[i] += own[i] == first[i] ? 1U : 0U;
  }
  for (size_t i = 0; i < first.size(); ++i) {
    // A few cases may pass by luck, but nearly all with this value must fail.
    constexpr size_t kFailuresPerException = 10;
    const size_t others = passes.size() - passes_alike[i];
    if (!shared[i] || others < 2 || passes_alike[i] * kFailuresPerException > failures.size())
      continue;
    size_t alike = 0;
    for (size_t j = 0; j < first.size(); ++j) alike += shared[j] && first[j] == first[i] ? 1U : 0U;
    return fmt::format(
        "In {}, only {} fails: {} cases with it failed, and {} with other values passed{}.",
        backticked(after_last(without_its_case(test), "::")),
        spell_parameter(failures, first[i], i, alike == 1), failures.size(), others,
        passes_alike[i] == 0 ? "" : fmt::format(", as did {} with it", passes_alike[i]));
  }
  return {};
}

/// Whether the log shows that the test's own line gives no tolerance, or the figures are a
/// preset's.
bool uses_a_default(const Assessment& assessment) {
  const Comparison& comparison = *assessment.facts.comparison;
  if (!(comparison.tolerance.atol > 0 || comparison.tolerance.rtol > 0)) return false;
  if (comparison.dtype && comparison.dtype_source == DtypeSource::default_tolerance) return true;
  const Frame* own = own_frame(comparison.frames);
  if (own == nullptr) return false;
  const std::string& source = own == &comparison.frames.back() ? comparison.call : own->source;
  static const Pattern kSetting(
      R"((?i)tol|eps|decimal|places|delta|prec|rel\b|abs *=|\*\*\w|[<>])");
  const size_t open = source.find('(');
  if (open == kNotFound || closing_bracket(source, open) == kNotFound || kSetting.occurs_in(source))
    return false;
  // A third argument without a name may be a tolerance.
  const std::vector<std::string_view> arguments =
      first_call_of(after_last(source.substr(0, open), "."), source).arguments;
  return arguments.size() < 3 || contains(arguments[2], "=");
}

std::string spell_tolerance(const Tolerance& tolerance) {
  std::vector<std::string> parts;
  if (tolerance.rtol > 0) parts.push_back("rtol " + format_literal(tolerance.rtol.value_or(0)));
  if (tolerance.atol > 0) parts.push_back("atol " + format_literal(tolerance.atol.value_or(0)));
  return join(parts, ", ");
}

}  // namespace

std::vector<std::string> separating_parameters(const std::vector<Finding>& findings) {
  constexpr size_t kFewestFailures = 3;
  std::map<const Run*, std::map<std::string_view, Cases>> by_body;
  for (const Finding& finding : findings) {
    const std::string& test = finding.facts.failure->test;
    if (test.ends_with(']'))
      by_body[finding.facts.run][without_its_case(test)].failed.push_back(&finding);
  }
  std::vector<Cases*> mixed;
  for (auto& [run, bodies] : by_body) {
    for (const std::string& name : run->passed_siblings) {
      Cases& cases = bodies[without_its_case(name)];
      if (cases.passed.empty() && cases.failed.size() >= kFewestFailures) mixed.push_back(&cases);
      cases.passed.emplace_back(name);
    }
  }
  std::vector<std::string> sentences(mixed.size());
  for_each_in_parallel(mixed.size(), [&](size_t i) {
    sort_and_drop_repeats(mixed[i]->passed);
    sentences[i] = separating_parameter(mixed[i]->failed, mixed[i]->passed);
  });
  std::erase(sentences, "");
  sort_and_drop_repeats(sentences);
  return sentences;
}

std::vector<std::string> failing_defaults(const std::vector<Finding>& findings) {
  constexpr size_t kFewestFunctions = 4;
  struct Sharers {
    std::set<uint64_t> functions;
    std::set<uint64_t> tests;
    Tolerance widest;
    bool may_need_more = false;
  };
  std::map<std::tuple<Dtype, std::string, std::string>, Sharers> groups;
  for (const Finding& finding : findings) {
    const Suggestion* suggestion = finding.suggestion();
    if (finding.judgement().verdict != Verdict::rounding || suggestion == nullptr ||
        !finding.facts.dtype)
      continue;
    const Assessment& assessment = finding.assessments.front();
    if (!uses_a_default(assessment)) continue;
    const Comparison& comparison = *assessment.facts.comparison;
    // Two helpers can have the same figures, and each its own default.
    const std::string owner = finding.helper == nullptr ? comparison.family
                                                        : fmt::format("{}:{}", finding.helper->file,
                                                                      finding.helper->line);
    Sharers& group = groups[{*finding.facts.dtype, owner, spell_tolerance(comparison.tolerance)}];
    group.functions.insert(finding.facts.function);
    group.tests.insert(finding.facts.identity);
    group.may_need_more = group.may_need_more || suggestion->guarantee == Guarantee::lower_bound;
    group.widest.atol = std::max(group.widest.atol, suggestion->tolerance.atol);
    group.widest.rtol = std::max(group.widest.rtol, suggestion->tolerance.rtol);
  }
  std::vector<std::string> sentences;
  for (const auto& [key, group] : groups) {
    if (group.functions.size() < kFewestFunctions) continue;
    sentences.push_back(
        fmt::format("{} tests share a default tolerance for {} ({}) that is too tight. Raising it "
                    "to {}{} would cover them all at once.",
                    group.tests.size(), name_of(std::get<0>(key)), std::get<2>(key),
                    spell_tolerance(group.widest), group.may_need_more ? ", or more," : ""));
  }
  return sentences;
}

}  // namespace nearmiss
