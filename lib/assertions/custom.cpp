#include "assertions/custom.hpp"

#include "assertions/values.hpp"
#include "numeric/dtype_names.hpp"
#include "numeric/maximum.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

MaybeError check_groups(const Pattern& pattern) {
  for (const std::string& name : pattern.group_names()) {
    if (!is_one_of(name, {"actual", "expected", "max_abs", "max_rel", "atol", "rtol", "mismatched",
                          "total", "dtype", "op"})) {
      return Error{"unknown group '" + name +
                   "'; the groups are actual, expected, max_abs, max_rel, atol, rtol, mismatched, "
                   "total, dtype and op"};
    }
  }
  const bool has_pair = pattern.group_named("actual") && pattern.group_named("expected");
  if (has_pair || pattern.group_named("max_abs") || pattern.group_named("max_rel")) return {};
  return Error{"it needs the group max_abs or max_rel, or both actual and expected"};
}

Reading read_custom(const CustomAssertion& assertion, const Pattern& pattern,
                    const Message& message) {
  const std::vector<Match> matches = pattern.find_all(message.text);
  if (matches.empty()) return Unrecognised{};
  Comparison comparison{.family = "custom." + assertion.name, .rule = assertion.rule};
  // An echoed call that gives its own tolerance does not have the default.
  const auto given_or = [&](std::optional<double> otherwise, const std::string& keyword) {
    std::string_view given = after(message.source(), keyword + "=");
    for (const Frame& frame : message.frames) {
      if (given.empty()) given = after(frame.source, keyword + "=");
    }
    return given.empty() || !otherwise
               ? otherwise
               : parse_number(given.substr(0, given.find_first_of(",) \n")));
  };
  for (const Match& match : matches) {
    const auto group = [&](const std::string& name) {
      const auto index = pattern.group_named(name);
      return index ? match[*index] : std::string_view{};
    };
    if (const auto pair = parse_pair(group("actual"), group("expected"),
                                     Digits::of_stream(group("actual"), group("expected")))) {
      comparison.mismatches.push_back(*pair);
    }
    update_max(comparison.max_abs, parse_rounded(group("max_abs")));
    update_max(comparison.max_rel, parse_rounded(group("max_rel")));
    comparison.tolerance = {.atol = parse_number(group("atol")),
                            .rtol = parse_number(group("rtol"))};
    if (group("atol").empty())
      comparison.tolerance.atol = given_or(assertion.defaults.atol, "atol");
    if (group("rtol").empty())
      comparison.tolerance.rtol = given_or(assertion.defaults.rtol, "rtol");
    comparison.mismatched = parse_count(group("mismatched"));
    comparison.total = parse_count(group("total"));
    comparison.dtype = dtype_named(after_last(group("dtype"), "."));
    comparison.op = group("op");
  }
  comparison.lists_all =
      assertion.shows_every_mismatch && comparison.mismatches.size() == matches.size();
  return comparison;
}

}  // namespace

Result<Family> custom_family(const CustomAssertion& assertion) {
  Result<Pattern> pattern = Pattern::compile(assertion.pattern);
  if (!pattern) return pattern.error();
  if (const MaybeError error = check_groups(*pattern)) return *error;
  // A knob exists if the message shows it or the code spells it; with neither, both may.
  const bool has_atol =
      pattern->group_named("atol") || assertion.defaults.atol || contains(assertion.code, "$atol");
  const bool has_rtol =
      pattern->group_named("rtol") || assertion.defaults.rtol || contains(assertion.code, "$rtol");
  const Syntax syntax{.id = "custom." + assertion.name,
                      .form = assertion.code,
                      .rtol = {has_rtol || !has_atol ? "rtol=$value" : ""},
                      .atol = {has_atol || !has_rtol ? "atol=$value" : ""},
                      .takes_arguments = false};
  return Family{[assertion, compiled = *pattern](const Message& message) {
                  return read_custom(assertion, compiled, message);
                },
                {syntax}};
}

}  // namespace nearmiss
