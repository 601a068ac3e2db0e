#include "audit/statement.hpp"

#include <algorithm>

#include "assertions/spelling.hpp"
#include "support/brackets.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

/// As where a helper takes it by position, or has it in its own assertion.
bool has_the_figure(std::string_view statement, const Tolerance& tolerance) {
  static const Pattern kArgument(R"([,=:] ?{num})");
  return std::ranges::any_of(kArgument.find_all(statement), [&](const Match& match) {
    const std::optional<double> figure = parse_number(match[1]);
    return figure > 0 &&
           (figure == tolerance.atol || figure == tolerance.rtol || figure == tolerance.digits);
  });
}

/// As in `assert_close(a, b, atol=1e-16)`, where the default rtol is the loose one.
bool names_only_a_tight_knob(const AuditedAssertion& audited) {
  static const Pattern kAbsolute(R"(\b(?:atol|abs|abs_tol) ?=)");
  static const Pattern kRelative(R"(\b(?:rtol|rel|rel_tol) ?=)");
  const std::string& own = audited.location().source;
  const Tolerance& now = audited.first().tolerance;
  if (audited.flaw != Flaw::loose || kAbsolute.occurs_in(own) == kRelative.occurs_in(own))
    return false;
  const auto named = kAbsolute.occurs_in(own) ? &Tolerance::atol : &Tolerance::rtol;
  const auto other = kAbsolute.occurs_in(own) ? &Tolerance::rtol : &Tolerance::atol;
  return audited.tightened.*named == now.*named && !has_the_figure(own, {.atol = now.*other});
}

bool expects_nan(std::string_view text) {
  static const Pattern kNan(R"((?i)(?:^|[^a-z])nans?(?:[^a-z]|$)|invalid|undefined|missing)");
  return kNan.occurs_in(text);
}

}  // namespace

bool states_its_tolerance(const AuditedAssertion& audited, const Syntax& syntax) {
  const RecordedAssertion& assertion = audited.first();
  if (names_only_a_tight_knob(audited)) return false;
  static const Pattern kKnob(
      R"((?i)\b(?:\w*tol\w*|rel|abs|decimal|places|delta|significant|eps\w*) ?=[^=]|\*\*[a-z_][\w.]*[,)]|)"
      R"([,(] ?[\w.]*(?:tol|tolerance)\b|\.(?:epsilon|margin)\(|Within(?:Abs|Rel)\(.*,|Near\(|_NEAR\()");
  const std::string& own = assertion.frames.front().source;
  if (syntax.edits.is_an_inequality || kKnob.occurs_in(own)) return true;
  for (const EchoedCall& call : find_calls(own, syntax)) {
    for (const Knob* knob : {&syntax.rtol, &syntax.atol, &syntax.digits}) {
      if (!knob_value(call, *knob).empty()) return true;
    }
  }
  return std::ranges::any_of(assertion.frames, [&](const Frame& frame) {
    return has_the_figure(frame.source, assertion.tolerance);
  });
}

bool compares_a_value_with_itself(const RecordedAssertion& assertion) {
  static const Pattern kEquality(
      R"(^assert ([\w.\[\], :]+?) == (?:(?:pytest\.)?approx\(([\w.\[\]:]+)[,)].*|([\w.\[\]:]+))$)");
  static const Pattern kCall(R"((?i)(?:close\w*|equal|_NEAR|_EQ)(\())");
  const std::string_view statement = assertion.frames.front().source;
  if (const Match equality = kEquality.find(statement))
    return equality[1] == equality[2] || equality[1] == equality[3];
  const Match call = kCall.find(statement);
  if (!call) return false;
  const std::vector<std::string_view> operands =
      call_in_brackets(statement.substr(offset_in(statement, call[1]))).arguments;
  return operands.size() >= 2 && operands[0] == operands[1] && !contains(operands[0], "(") &&
         !expects_nan(statement);
}

bool expects_no_number(const RecordedCase& recorded) {
  static const Pattern kNothing(R"((?i)empty|\[\]|\(\)[,)]|zero|\(0,|, 0\))");
  const std::string text = recorded.test->test + " " + recorded.assertion->frames.front().source;
  return recorded.assertion->margins.front().content == Content::empty ? kNothing.occurs_in(text)
                                                                       : expects_nan(text);
}

}  // namespace nearmiss
