// Python's unittest, and nose and absl, which print the same reports.

#include <string>
#include <utility>

#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kUnittest = "unittest";
constexpr std::string_view kUnexpectedSuccess = "passed, but was expected to fail";
constexpr size_t kShortestRule = 20;
constexpr size_t kOwnRule = 70;

struct TestName {
  std::string id;               ///< `test_x (module.Class)`
  std::string short_name;       ///< `Class.test_x`, as absl's status lines have it
  std::string_view parameters;  ///< A subtest's, or a parameterised test's
};

TestName parse_name(std::string_view text) {
  static const Pattern kMethodAndClass(R"(^(\S+)(.*?) \(((?:\w+\.)+\w+)\)(.*)$)");
  const Match match = kMethodAndClass.find(text);
  if (!match) return {std::string(text), std::string(text), {}};
  const std::string method(match[1]);
  std::string_view owner = match[3];
  // From Python 3.11 the method is repeated after its class.
  consume_suffix(owner, "." + method);
  return {std::string(text.substr(0, text.size() - match[4].size())),
          std::string(after_last(owner, ".")) + "." + method,
          trim(match[4].empty() ? match[2] : match[4])};
}

/// `test_x (module.Class)` at the start of a verbose line; else empty.
std::string_view verbose_name(std::string_view text) {
  std::string_view rest = text;
  consume_while(rest, is_word);
  if (!consume(rest, " (")) return {};
  const std::string_view owner = consume_while(rest, [](char c) { return is_word(c) || c == '.'; });
  if (!contains(owner, ".") || !consume(rest, ")")) return {};
  return text.substr(0, text.size() - rest.size());
}

class Unittest : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override {
    return {{"====", "----", "Ran ", "FAIL", "ERROR", "OK", "test", "UNEXPECTED"}};
  }
  bool wants_every_line() const override { return last_rule_ > 0 || !running_.empty(); }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    const size_t rule_above = std::exchange(last_rule_, 0);
    switch (body.front()) {
      case '=':
        if (is_rule(body, '=', kShortestRule)) last_rule_ = body.size();
        if (last_rule_ > 0 && in_report()) out().close();
        return false;
      case '-':
        return in_report() && is_rule(body, '-', kShortestRule);
      case 'R':
        return read_count(body);
      case 'U':
        return read_unexpected_success(body) || read_verbose(body);
      case 'F':
      case 'E':
      case 'O':
        return read_header(body, rule_above) || read_totals(body) || read_verbose(body);
      default:
        return read_verbose(body);
    }
  }

  void finish() override {
    if (!running_.empty() && has_results_) {
      Sighting sighting = sighting_of(parse_name(running_));
      sighting.crashed = true;
      out().report(std::move(sighting));
    }
    running_.clear();
    ran_.reset();
    has_results_ = false;
  }

 private:
  bool in_report() { return out().block_of(kUnittest) != nullptr; }

  Sighting sighting_of(const TestName& name) {
    Sighting sighting = out().sighting(kUnittest, name.id);
    sighting.short_name = name.short_name;
    sighting.parameters = name.parameters;
    return sighting;
  }

  bool read_header(std::string_view text, size_t rule_above) {
    if (!consume(text, "FAIL") && !consume(text, "ERROR")) return false;
    if (text.starts_with(" [")) text = after(text, "]");  // xmlrunner's duration
    if (!consume(text, ": ")) return false;
    // Build tools print `ERROR:` under rules too. nose names a test by its docstring, and then only
    // the rule's exact length tells.
    const std::string_view first = before(before(text, " "), "(");
    const bool has_class = !verbose_name(text).empty() && contains_any(text, {"test", "Test"});
    const bool test_like = contains_any(first, {"test", "Test", "Failure:"}) || text.ends_with(')');
    const bool is_header = rule_above == kOwnRule || (rule_above > 0 && test_like);
    if (!has_class && (!is_header || first.starts_with("//"))) return false;
    running_.clear();
    out().open(sighting_of(parse_name(text)));
    return true;
  }

  bool read_unexpected_success(std::string_view text) {
    if (!consume(text, "UNEXPECTED SUCCESS: ")) return false;
    out().report_cause(sighting_of(parse_name(text)), kUnexpectedSuccess);
    return true;
  }

  bool read_count(std::string_view text) {
    if (!consume(text, "Ran ")) return false;
    const std::string_view count = consume_while(text, is_digit);
    if (!starts_with_any(text, {" tests in ", " test in "})) return false;
    if (in_report()) out().close();
    ran_ = parse_count(count).value_or(0);
    running_.clear();
    return true;
  }

  bool read_totals(std::string_view text) {
    const bool failed = starts_with_any(text, {"FAILED (failures=", "FAILED (errors="});
    if (!failed && !(ran_ && (text == "OK" || starts_with_any(text, {"OK (", "FAILED ("})))) {
      return false;
    }
    static const Pattern kCount(R"([(,] ?([A-Za-z ]+)=(\d+))");
    uint64_t failures = 0;
    uint64_t others = 0;
    for (const Match& count : kCount.find_all(text)) {
      const bool is_red = is_one_of(count[1], {"failures", "errors"}) ||
                          (count[1] == "unexpected successes" && text.starts_with("FAILED"));
      const uint64_t tests = parse_count(count[2]).value_or(0);
      (is_red ? failures : others) += tests;
      if (count[1] == "skipped") out().note_skips(tests);
    }
    const uint64_t ran = ran_.value_or(0);
    out().end_session(kUnittest, failures, ran - std::min(ran, failures + others));
    finish();
    return true;
  }

  /// `test_x (module.Class) ... ok`. A docstring or the test's output can come between the two.
  bool read_verbose(std::string_view body) {
    const std::string_view name = body.starts_with("test") ? verbose_name(body) : "";
    if (!name.empty()) {
      if (in_report()) return false;
      running_ = name;
    }
    if (running_.empty()) return false;
    const std::string_view result = before(after_last(body, " ... "), " (");
    if (result == "ok") {
      out().pass(running_);
    } else if (result == "FAIL" || result == "ERROR") {
      out().report(sighting_of(parse_name(running_)));
    } else if (result == "unexpected success") {
      out().report_cause(sighting_of(parse_name(running_)), kUnexpectedSuccess);
    } else if (!starts_with_any(result, {"skip", "SKIP", "expected failure"})) {
      return !name.empty();
    }
    running_.clear();
    has_results_ = true;
    return true;
  }

  std::string running_;
  std::optional<uint64_t> ran_;
  size_t last_rule_ = 0;  ///< The length of the line before, if that was a rule.
  bool has_results_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_unittest(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Unittest>(transcript);
}

}  // namespace nearmiss
