#include "explain/rust_probe.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "source/comparisons.hpp"
#include "source/expression.hpp"
#include "source/file.hpp"
#include "support/lists.hpp"
#include "support/pattern.hpp"

namespace nearmiss::explain {
namespace {

using source::Call;
using source::Span;

constexpr std::string_view kMark = "nearmiss-values\t";

/// cargo gives paths from the workspace's root, which may lie below the checkout's.
std::string source_at(std::string_view logged, const change::ScratchCopy& copy) {
  consume(logged, "./");
  std::vector<std::string> found;
  std::ranges::copy_if(copy.sources(), std::back_inserter(found), [&](const std::string& path) {
    return path.ends_with(".rs") && (path == logged || path.ends_with("/" + std::string(logged)));
  });
  prefer(found, [&](const std::string& path) {
    return copy.root() / path == copy.working_folder() / logged;
  });
  return found.size() == 1 ? found.front() : "";
}

/// Those of `assert_eq!` and its approximate kin, or of `assert!((a - b).abs() < limit)`.
std::optional<std::pair<Span, Span>> values_compared_by(const Call& call) {
  static const Pattern kOfTwoValues(R"(^assert_\w*(?:eq|close|near)\w*$)");
  if (call.operands.empty() || call.brackets.previous().text() != "!") return std::nullopt;
  if (kOfTwoValues.occurs_in(call.name.text()) && call.operands.size() >= 2)
    return std::pair(call.operands[0].whole, call.operands[1].whole);
  const std::vector<source::Inequality> limits = source::limits_in(call.operands.front().whole);
  if (call.name.text() != "assert" || limits.size() != 1) return std::nullopt;
  const Span error = limits.front().error;
  const Span first = error.tree(0);
  if (source::squeezed(error.from(first.size()).text()) != ".abs()") return std::nullopt;
  const std::optional<source::Binary> difference = source::as_arithmetic(first.inside());
  if (!difference || difference->sign.text() != "-") return std::nullopt;
  return std::pair(difference->left, difference->right);
}

/// With `assert!`, which is a keyword to `calls_in`.
std::vector<Call> calls_and_asserts_in(const Span& code) {
  std::vector<Call> calls = source::calls_in(code);
  for (size_t i = 0; i < code.size(); ++i) {
    if (code[i] != "assert" || code[i + 1] != "!" || code[i + 2] != "(") continue;
    const Span condition = code.tree(i + 2).inside().upto(code.tree(i + 2).inside().find({","}));
    calls.push_back({code.tree(i), code.tree(i), code.tree(i + 2), {{condition, {}, condition}}});
  }
  return calls;
}

/// The assertion stays as dead code, so that nothing becomes unused. The values go to the stream
/// itself, as libtest would hold back what a passing test prints.
std::string in_place_of(const Call& call, const std::pair<Span, Span>& values,
                        const std::vector<size_t>& sites) {
  // One side may take its type from the other. The approximate macros allow types without `==`.
  std::string body = call.name.text() == "assert_eq" ? "let _ = *a == *b;" : "";
  for (const size_t site : sites) {
    body +=
        fmt::format(R"(let line = std::format!("\n{}{}\t{{}}\t{{}} {{}}\t{{:?}}\t{{:?}}\n", )"
                    R"(std::thread::current().name().unwrap_or(""), type_of(a), type_of(b), a, b);)"
                    "let _ = std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes());",
                    kMark, site);
  }
  return fmt::format(
      "if false {{ {}; }} else {{ #[allow(warnings)] match (&({}), &({})) {{ (a, b) => {{ "
      "extern crate std; "
      "fn type_of<T: ?Sized>(_: &T) -> &'static str {{ std::any::type_name::<T>() }} "
      "{} }} }}; }}",
      call.whole().text(), values.first.text(), values.second.text(), body);
}

std::vector<double> floats_in(std::string_view text, Dtype dtype) {
  static const Pattern kFloat(R"(-?(?:\d+\.\d+(?:e-?\d+)?|\d+e-?\d+|\binf\b|\bNaN\b))");
  std::vector<double> values;
  for (const Match& match : kFloat.find_all(text)) {
    const double value = parse_number(match[0]).value_or(NAN);
    values.push_back(dtype == Dtype::f32 ? static_cast<float>(value) : value);
  }
  return values;
}

/// Its total is 0 if the texts do not show all values.
Margin margin_of(std::string_view actual_text, std::string_view expected_text, Dtype dtype) {
  const std::vector<double> actual = floats_in(actual_text, dtype);
  const std::vector<double> expected = floats_in(expected_text, dtype);
  if (actual.size() != expected.size() || contains(actual_text, "...")) return {.total = 0};
  Margin margin{.total = actual.size()};
  for (size_t i = 0; i < actual.size(); ++i) {
    if (!std::isfinite(actual[i] - expected[i])) continue;
    margin.size = std::max({margin.size, std::abs(actual[i]), std::abs(expected[i])});
    margin.error = std::max(margin.error, std::abs(actual[i] - expected[i]));
    margin.checksum += std::abs(actual[i]) + std::abs(expected[i]);
  }
  return margin;
}

}  // namespace

RustProbe::RustProbe(std::span<const Failure> tests, const change::Change& change,
                     change::ScratchCopy& copy)
    : state_(change.with({})),
      has_the_same_tolerances_(std::ranges::none_of(change.hunks(), &change::Hunk::is_in_a_test)) {
  std::set<std::string> files;
  for (const Failure& failure : tests) {
    for (const Comparison& comparison : failure.comparisons) {
      if (comparison.frames.empty()) continue;
      const std::string file = source_at(comparison.frames.back().file, copy);
      if (file.empty()) continue;
      sites_.push_back({&failure, &comparison, file, comparison.frames.back().line});
      files.insert(file);
    }
  }
  for (const std::string& name : files) {
    change::FileVersion file = copy.version_in(state_, name);
    piece(file, name, change);
    state_[name] = std::move(file);
  }
}

void RustProbe::piece(change::FileVersion& file, const std::string& name,
                      const change::Change& change) const {
  const auto parsed = source::read_file(name, file.content, Language::rust);
  if (!parsed) return;
  const auto function_of = [](const Call& call) {
    return source::scope_of(call.name).nearest(source::ScopeKind::function);
  };
  std::vector<Call> calls = calls_and_asserts_in((*parsed)->all());
  std::erase_if(calls, [](const Call& call) { return !values_compared_by(call); });
  std::ranges::sort(calls, {}, &Call::name);
  std::vector<std::vector<size_t>> sites_of(calls.size());
  std::set<const source::Scope*> functions;
  for (size_t i = 0; i < calls.size(); ++i) {
    const ChangedLines now = change.followed({name, calls[i].name.line(), calls[i].name.line()});
    for (size_t site = 0; site < sites_.size(); ++site) {
      const uint64_t line = sites_[site].line;
      if (sites_[site].file != name || line < now.line || line > now.end_line) continue;
      sites_of[i].push_back(site);
      functions.insert(function_of(calls[i]));
    }
  }
  std::string text;
  size_t copied = 0;
  for (size_t i = 0; i < calls.size(); ++i) {
    const Span whole = calls[i].whole();
    const auto values = values_compared_by(calls[i]);
    if (!values || !functions.contains(function_of(calls[i])) || whole.offset() < copied) continue;
    text += file.content.substr(copied, whole.offset() - copied) +
            in_place_of(calls[i], *values, sites_of[i]);
    copied = whole.end_offset();
  }
  file.content.replace(0, copied, text);
}

Recording RustProbe::read(std::string_view output, Probe probe) const {
  // Each round of a loop is kept, and is weighed against the failure.
  constexpr size_t kMostRounds = 2000;
  std::map<size_t, RecordedAssertion> by_site;
  for (std::string_view line : split(output, "\n")) {
    if (!consume(line, kMark)) continue;
    const std::vector<std::string_view> parts = split(line, "\t");
    const size_t site = parse_count(parts.front()).value_or(sites_.size());
    if (parts.size() != 5 || site >= sites_.size() || parts[1] != sites_[site].failure->test)
      continue;
    const Dtype dtype = contains(parts[2], "f32") ? Dtype::f32 : Dtype::f64;
    const Margin margin = margin_of(parts[3], parts[4], dtype);
    if (margin.total == 0) continue;
    by_site[site].dtype = dtype;
    by_site[site].margins.push_back(margin);
  }
  Recording recording{.recorder = Recorder::cargo, .probe = probe, .is_whole = true};
  for (auto& [site, assertion] : by_site) {
    if (assertion.margins.size() > kMostRounds) continue;
    const Comparison& comparison = *sites_[site].comparison;
    assertion.family = comparison.family;
    assertion.frames = comparison.frames;
    assertion.frames.back().source = comparison.call;
    if (has_the_same_tolerances_) assertion.tolerance = comparison.tolerance;
    recording.tests.push_back({.test = sites_[site].failure->test, .assertions = {assertion}});
  }
  return recording;
}

}  // namespace nearmiss::explain
