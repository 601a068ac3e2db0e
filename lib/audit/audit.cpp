#include "audit/audit.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>
#include <fnmatch.h>

#include "audit/needs.hpp"
#include "audit/statement.hpp"
#include "support/parallel.hpp"

namespace nearmiss {
namespace {

/// The same for an assertion's cases of one dtype, whatever their tolerances.
std::string place_and_dtype_of(const RecordedTest& test, const RecordedAssertion& assertion) {
  std::string key =
      assertion.family + "|" + std::string(name_of(assertion.dtype.value_or(Dtype::f64)));
  for (const Frame& frame : assertion.frames) key += fmt::format("|{}:{}", frame.file, frame.line);
  // In C++, the line may be that of a helper that many tests call.
  if (assertion.frames.front().function.empty()) key.append("|").append(test.test);
  return key;
}

std::string key_of(const RecordedTest& test, const RecordedAssertion& assertion) {
  return fmt::format("{}|{}|{}", place_and_dtype_of(test, assertion),
                     assertion.tolerance.atol.value_or(-1), assertion.tolerance.rtol.value_or(-1));
}

std::string line_named(const Frame& frame) {
  return fmt::format("{}:{}", frame.file, frame.line);
}

/// A tolerance that follows the condition number lets anything pass in the worst cases, and one of
/// a test's inputs may be empty on purpose. The assertion can still fail in the other cases.
void excuse_rough_cases(std::vector<AuditedAssertion>& assertions) {
  const auto place = [](const AuditedAssertion& it) {
    return place_and_dtype_of(*it.cases.front().test, it.first());
  };
  const auto line = [](const AuditedAssertion& it) { return line_named(it.location()); };
  std::unordered_set<std::string> can_fail;
  for (const AuditedAssertion& audited : assertions) {
    if (audited.flaw != Flaw::cannot_fail) can_fail.insert({place(audited), line(audited)});
  }
  for (AuditedAssertion& audited : assertions) {
    if (audited.flaw == Flaw::cannot_fail &&
        can_fail.contains(audited.blindness == Blindness::zeros_pass ? place(audited)
                                                                     : line(audited)))
      audited.flaw.reset();
  }
}

std::vector<AuditedAssertion> assertions_in(const Evidence& evidence) {
  std::vector<AuditedAssertion> all;
  std::unordered_map<std::string, size_t> numbers;
  const auto add = [&](const Recording& recording, const RecordedTest& test) {
    for (const RecordedAssertion& assertion : test.assertions) {
      if (assertion.frames.empty() || assertion.margins.empty() ||
          assertion.tolerance == Tolerance{})
        continue;
      const auto [known, is_new] = numbers.try_emplace(key_of(test, assertion), all.size());
      if (is_new) all.emplace_back();
      all[known->second].cases.push_back({&recording, &test, &assertion});
    }
  };
  for (const Run& run : evidence.runs) {
    for (const Recording& recording : run.recordings) {
      if (recording.recorder >= Recorder::messages) continue;
      for (const RecordedTest& test : recording.tests) add(recording, test);
    }
  }
  return all;
}

/// Marks those whose line has other dtypes, or cases that no record has measured.
void note_other_cases(std::vector<AuditedAssertion>& assertions, const Evidence& evidence) {
  std::unordered_set<std::string_view> skipped;
  std::unordered_set<std::string> unmeasured;
  std::vector<const RecordedTest*> tests;
  for (const Run& run : evidence.runs) {
    for (const Recording& recording : run.recordings) {
      skipped.insert(recording.skipped_cases.begin(), recording.skipped_cases.end());
      for (const RecordedTest& test : recording.tests) tests.push_back(&test);
    }
  }
  for (const RecordedTest* test : tests) {
    skipped.erase(test->test);
    for (const Frame& frame : test->unmeasured) unmeasured.insert(line_named(frame));
  }
  std::unordered_set<std::string_view> partly_skipped;
  for (const std::string_view test : skipped) partly_skipped.insert(without_its_case(test));

  std::unordered_map<std::string, std::set<std::optional<Dtype>>> dtypes;
  for (const AuditedAssertion& audited : assertions)
    dtypes[line_named(audited.location())].insert(audited.first().dtype);
  for (AuditedAssertion& audited : assertions) {
    const std::string line = line_named(audited.location());
    audited.has_other_dtypes = dtypes[line].size() > 1;
    if (unmeasured.contains(line) ||
        std::ranges::any_of(audited.cases, [&](const RecordedCase& it) {
          return partly_skipped.contains(without_its_case(it.test->test));
        }))
      audited.why_not_tightened = WhyNotTightened::other_cases;
  }
}

bool is_ignored(const AuditedAssertion& audited, const Policy& policy) {
  return std::ranges::any_of(policy.audit_ignores, [&](const std::string& pattern) {
    const auto fits = [&](const std::string& name) {
      return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 || name.starts_with(pattern + "/") ||
             name.starts_with(pattern + "::");
    };
    return fits(audited.file) || std::ranges::any_of(audited.cases, [&](const RecordedCase& it) {
             return it.test->test == pattern || fits(std::string(without_its_case(it.test->test)));
           });
  });
}

/// On one of the statement's lines, or among the comments and decorators above it.
bool is_marked(const source::Span& statement) {
  if (!statement) return false;
  const source::File& file = *statement.file;
  size_t first = statement.line();
  while (first > 1 && starts_with_any(trim(file.line(first - 1)), {"#", "//", "@"})) --first;
  for (size_t line = first; line <= statement.last_line(); ++line) {
    if (contains_any(file.line(line), {"nearmiss: ignore", "nearmiss:ignore"})) return true;
  }
  return false;
}

bool has_the_comment(const AuditedAssertion& audited, source::Checkout& checkout) {
  return std::ranges::any_of(audited.first().frames, [&](const Frame& frame) {
    const std::vector<std::string>& paths = checkout.paths_for(frame.file);
    if (paths.size() != 1) return false;
    const auto file =
        checkout.file_at(paths.front(), source::language_of(paths.front()).value_or(Language::cpp));
    const source::Span tokens = file ? (*file)->tokens_on(frame.line) : source::Span{};
    // A new comment on a line of its own has moved the statement since it was recorded.
    const source::Span next = tokens || !file ? tokens : (*file)->tokens_on(frame.line + 1);
    if (!next) return false;
    const source::Scope* function = source::scope_of(next).nearest(source::ScopeKind::function);
    return is_marked(source::statement_of(next)) ||
           (function != nullptr && is_marked(function->head));
  });
}

/// The larger, the more it matters.
auto weight_of(const AuditedAssertion& audited) {
  const bool is_fragile = audited.flaw == Flaw::fragile;
  // An exact comparison is as fragile as can be, but often of arithmetic that is the same
  // everywhere.
  const double fragility = audited.allows > 0 ? audited.needs / audited.allows : 0;
  return std::tuple(audited.flaw == Flaw::cannot_fail || audited.is_stated,
                    is_fragile || audited.is_relative, is_fragile ? fragility : audited.allows,
                    audited.needs);
}

std::vector<size_t> ranked_findings(const std::vector<AuditedAssertion>& assertions) {
  std::map<std::tuple<std::string_view, uint64_t, Flaw>, size_t> worst;
  for (size_t i = 0; i < assertions.size(); ++i) {
    const AuditedAssertion& audited = assertions[i];
    if (!audited.flaw || audited.is_silenced) continue;
    size_t& known =
        worst.try_emplace({audited.file, audited.location().line, *audited.flaw}, i).first->second;
    if (weight_of(audited) > weight_of(assertions[known])) known = i;
  }
  std::vector<size_t> findings;
  findings.reserve(worst.size());
  for (const auto& [place, number] : worst) findings.push_back(number);
  std::ranges::stable_sort(findings, [&](size_t one, size_t other) {
    const AuditedAssertion& a = assertions[one];
    const AuditedAssertion& b = assertions[other];
    return a.flaw != b.flaw ? a.flaw < b.flaw : weight_of(a) > weight_of(b);
  });
  return findings;
}

std::vector<std::string> warnings_about(const Evidence& evidence) {
  std::vector<std::string> warnings;
  for (const Run& run : evidence.runs) {
    const auto warn = [&](std::string_view words) {
      warnings.push_back(fmt::format("{}: {}", run.source, words));
    };
    const auto has_a_recorder = [](const Recording& it) {
      return it.recorder < Recorder::messages;
    };
    if (std::ranges::none_of(run.recordings, has_a_recorder)) {
      warn("it holds no recorded comparisons; make it with `nearmiss record --noise`");
      continue;
    }
    if (std::ranges::none_of(run.recordings, &Recording::has_noise))
      warn("it has no noise, so it shows nothing to be loose or fragile; record it with --noise");
    uint64_t deselected = 0;
    for (const Recording& recording : run.recordings) deselected += recording.deselected;
    if (deselected > 0)
      warn(fmt::format("its command left out {}, which may need more than the cases that ran",
                       counted(deselected, "test")));
    if (!is_complete(run)) warn("its run is incomplete, so assertions may be missing");
    if (!run.failures.empty())
      warn(fmt::format("{} in it failed and {} not audited", counted(run.failures.size(), "test"),
                       run.failures.size() == 1 ? "was" : "were"));
  }
  return warnings;
}

}  // namespace

Audit audit_records(Evidence evidence, const Families& families, const Policy& policy,
                    source::Checkout& checkout) {
  Audit audit{std::make_shared<const Evidence>(std::move(evidence))};
  audit.assertions = assertions_in(*audit.evidence);
  note_other_cases(audit.assertions, *audit.evidence);
  for_each_in_parallel(audit.assertions.size(), [&](size_t i) {
    AuditedAssertion& audited = audit.assertions[i];
    weigh_margins(audited);
    audited.is_stated = states_its_tolerance(audited, families.syntax(audited.first().family));
  });
  excuse_rough_cases(audit.assertions);
  for (AuditedAssertion& audited : audit.assertions) {
    const std::vector<std::string>& paths = checkout.paths_for(audited.location().file);
    audited.file = paths.size() == 1 ? paths.front() : audited.location().file;
    audited.is_silenced =
        audited.flaw && (is_ignored(audited, policy) || has_the_comment(audited, checkout));
  }
  audit.findings = ranked_findings(audit.assertions);
  audit.warnings = warnings_about(*audit.evidence);
  return audit;
}

}  // namespace nearmiss
