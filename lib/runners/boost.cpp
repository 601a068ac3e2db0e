// Boost.Test, which gives each failed check one line that names its test.

#include <optional>
#include <string>

#include "runners/runner.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kBoost = "boost";

struct FailedCheck {
  std::string_view location;
  std::string_view test;
  std::string_view message;
};

/// `a.cpp(12): fatal error: in "suite/test": message`; old versions have no colon after "error".
std::optional<FailedCheck> parse_failed_check(std::string_view line) {
  const std::string_view rest = after(line, " in \"");
  if (!contains(rest, "\": ") || rest.starts_with('"')) return std::nullopt;
  std::string_view location = before(line, " in \"");
  consume_suffix(location, ":");
  if (!consume_suffix(location, "error")) return std::nullopt;
  consume_suffix(location, "fatal ");
  if (!location.empty() && !consume_suffix(location, ": ")) return std::nullopt;
  return FailedCheck{location, before(rest, "\": "), after(rest, "\": ")};
}

class Boost : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override { return {{"Running ", "*** "}}; }

  /// A failure can start with anything, and a paste need not have the line that starts the run.
  bool wants_every_line() const override {
    constexpr uint64_t kLongestPaste = 200;
    return lines_since_failure_ < kLongestPaste || out().in_session_of(kBoost);
  }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    ++lines_since_failure_;
    if (body.starts_with("Running ") &&
        (body.ends_with(" cases...") || body.ends_with(" case..."))) {
      out().begin_session(kBoost);
      return true;
    }
    if (body.starts_with("*** ") && contains(body, " detected")) {
      // The total counts checks, not tests. It leaves out those that were expected to fail.
      const bool passed = contains(body, "No errors");
      if (passed && out().in_session_of(kBoost)) out().set_expected_failures(1);
      out().end_session(kBoost, passed ? 0 : 1, 0);
      return true;
    }
    const std::optional<FailedCheck> check = parse_failed_check(body);
    if (!check) return false;
    lines_since_failure_ = 0;
    // A check in a loop fails once for each element, and those are one failure's text.
    if (const Sighting* block = out().block_of(kBoost);
        block == nullptr || block->test != check->test)
      out().open_unterminated(out().sighting(kBoost, check->test));
    out().keep_open();
    out().append(std::string(check->location) + ": Failure");
    out().append(check->message);
    return true;
  }

 private:
  uint64_t lines_since_failure_ = 0;
};

}  // namespace

std::unique_ptr<Runner> make_boost(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Boost>(transcript);
}

}  // namespace nearmiss
