// JUnit under neither Maven nor Gradle: its own text runner, Ant, or a pasted stack trace.

#include <algorithm>
#include <string>

#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kJava = "java";

class Java : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override {
    return {{"0) ", "00) ", "Tests run: ", "java.lang.Assertion", "junit.framework.", "org.",
             "Testcase: "},
            {"0>", "N>", "y>", "FAILED"}};
  }
  bool wants_every_line() const override {
    return lines_ < kHead || out().block_of(kJava) != nullptr;
  }

  bool read(const Line& line) override {
    ++lines_;
    const std::string_view body = line.body;
    if (body.starts_with("Tests run: ")) return read_totals(body);
    // Gradle keeps each stack in a binary file too, beside its XML.
    is_binary_ = is_binary_ || (lines_ <= kHead && contains(body, std::string_view("\0", 1)));
    if (is_binary_) return false;
    const bool is_own = out().block_of(kJava) != nullptr;
    if (!is_own && !out().is_free()) return false;
    if (is_own && contains(body, ".java:")) has_frames_ = true;
    const bool has_values = contains(body, "but was:");
    const bool may_be_named =
        has_values || contains(body.substr(0, 40), "Testcase: ") ||
        (is_digit(body.front()) && contains(body.substr(0, 6), ") ") && body.ends_with(')'));
    if (may_be_named && read_name(body)) return true;
    const bool is_a_failure =
        (has_values && contains(body, "expected:")) ||
        starts_with_any(body, {"java.lang.AssertionError", "junit.framework.Assertion",
                               "org.opentest4j.", "org.junit.internal.ArrayComparisonFailure"});
    if (is_a_failure && (out().block() == nullptr || (is_own && has_frames_)) &&
        !contains(body, "Caused by: ")) {
      out().open_unnamed(kJava);
      has_frames_ = false;
    }
    return false;
  }

 private:
  /// `method(pkg.Class)`, which may have the message after it.
  bool read_name(std::string_view text) {
    static const Pattern kName(
        R"((?:^|\s)([\w$]+(?:\[.*\])?)\(((?:[a-z]\w*\.)+[A-Z][\w$]*)\)(?:$|:\s+(.*)))");
    const Match name = kName.find(text);
    if (!name || name[3] == "SKIPPED") return false;
    out().open_unterminated(
        out().sighting(kJava, std::string(name[2]).append(".").append(name[1])));
    out().append(name[3]);
    has_frames_ = false;
    return true;
  }

  bool read_totals(std::string_view text) {
    static const Pattern kTotals(R"(^Tests run: (\d+),  Failures: (\d+)(?:,  Errors: (\d+))?$)");
    const Match totals = kTotals.find(text);
    if (!totals) return false;
    const auto count = [&](size_t group) { return parse_count(totals[group]).value_or(0); };
    const uint64_t failed = count(2) + count(3);
    out().end_session(kJava, failed, count(1) - std::min(count(1), failed));
    return true;
  }

  static constexpr uint64_t kHead = 1;

  uint64_t lines_ = 0;
  bool is_binary_ = false;
  bool has_frames_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_java(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Java>(transcript);
}

}  // namespace nearmiss
