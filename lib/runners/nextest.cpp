// cargo-nextest. Each test's output is a whole libtest report, which must not be counted again.

#include <optional>
#include <string>
#include <utility>

#include "runners/runner.hpp"
#include "support/brackets.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kNextest = "nextest";

struct StatusLine {
  std::string_view status;
  std::string_view binary;
  std::string_view test;
};

enum class Meaning : uint8_t { nothing, started, passed, failed, not_started, timed_out, crashed };

/// After `TRY` and `SETUP` a status has a short form. What is not listed names a signal.
Meaning meaning_of(std::string_view status) {
  if (is_one_of(status,
                {"PASS", "LEAK", "FLAKY", "TIMEOUT-PASS", "TMPASS", "SLOW + LEAK", "SLOW+TMPASS"}))
    return Meaning::passed;
  if (is_one_of(status, {"", "SLOW", "TERMINATING", "TRMNTG", "SKIP", "DELAY"}))
    return Meaning::nothing;
  if (is_one_of(status, {"START", "RETRY"})) return Meaning::started;
  if (is_one_of(status, {"FAIL", "FAIL + LEAK", "FL+LK", "LEAK-FAIL", "LKFAIL", "FLKY-FL"}))
    return Meaning::failed;
  if (status == "XFAIL") return Meaning::not_started;
  return is_one_of(status, {"TIMEOUT", "TMT"}) ? Meaning::timed_out : Meaning::crashed;
}

/// What a status says of a failure that may print nothing itself.
std::string cause_of(std::string_view status) {
  const Meaning meaning = meaning_of(status);
  if (meaning == Meaning::not_started) return "could not be started";
  if (meaning == Meaning::timed_out) return "timed out";
  if (meaning == Meaning::crashed) return "crashed: " + std::string(status);
  return is_one_of(status, {"LEAK-FAIL", "LKFAIL"}) ? "leaked handles" : "";
}

/// Whether `--verbose` printed all that stands under a START line.
bool is_only_a_command(std::string_view text) {
  text = trim(text);
  return text.empty() || (text.starts_with("command: ") && !contains(text, "\n"));
}

bool is_count_character(char c) {
  return is_digit(c) || c == '/' || c == ' ';
}

/// `TRY 2 PASS [   0.077s] [2/3] (1/2) crate::bin path::name`, or `FLAKY 2/2 [` and so on. The try
/// and the two counters need not be there, and a test that starts has blanks for its time.
std::optional<StatusLine> parse_status_line(std::string_view line) {
  if (consume(line, "TRY ")) consume_while(line, is_count_character);
  const std::string_view status = trim_right(
      consume_while(line, [](char c) { return is_upper(c) || c == '+' || c == '-' || c == ' '; }));
  consume_while(line, is_count_character);
  if (status.size() < 2 || !consume(line, "[")) return std::nullopt;
  const std::string_view time = consume_while(
      line, [](char c) { return is_digit(c) || c == ' ' || c == '>' || c == '.' || c == '*'; });
  if (time.empty() || !consume(line, trim(time).empty() ? "] " : "s] ")) return std::nullopt;
  if (trim_left(line).starts_with('[')) line = after(line, "] ");
  if (trim_left(line).starts_with('(')) line = after(line, ") ");
  line = trim_left(line);
  const std::string_view test = trim_left(after(line, " "));
  if (test.empty()) return std::nullopt;
  return StatusLine{status, before(line, " "), test};
}

class Nextest : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override {
    return {{"Starting ",   "Stress test", "Summary [", "--- ",    "──── ", "ABORT",
             "DELAY",       "FAIL",        "FLAKY",     "FLKY-FL", "LEAK",  "PASS",
             "RETRY",       "SETUP",       "SIG",       "SKIP",    "SLOW",  "START",
             "TERMINATING", "TIMEOUT",     "TRY",       "XFAIL"}};
  }
  bool wants_every_line() const override { return quoting_; }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    if (is_upper(body.front()) && (read_status(body) || read_run_line(body))) return true;
    if (starts_with_any(body, {"--- ", "---- ", "──── "}) && read_old_header(body)) return true;
    if (!quoting_) return false;
    // A paste may begin below the status line, and then only the test's own output tells.
    Sighting* block = out().block_of(kNextest);
    if (block != nullptr && block->standing == Standing::presumed &&
        body.starts_with("test result: FAILED"))
      block->standing = Standing::failed;
    if (line.text.starts_with("error: test run failed") || body == "────────────") finish();
    if (body.starts_with("- ") && body.ends_with(" to fail if flaky") && !retried_.empty()) {
      fail("FLKY-FL", std::exchange(retried_, {}));
      return true;
    }
    if (starts_with_any(body, {"stdout ─", "stderr ─", "output ─", "stdout -", "stderr -"})) {
      out().keep_open();
      return true;
    }
    return false;
  }

  bool owns_the_stream() const override { return quoting_; }

  void finish() override {
    out().close_block_of(kNextest);
    quoting_ = false;
  }

 private:
  bool read_run_line(std::string_view body) {
    if (body.starts_with("Starting ") && contains(body, " across ")) {
      finish();
      out().begin_session(kNextest);
      return true;
    }
    if (quoting_ && starts_with_any(body, {"Cancelling due", "Canceling due"})) finish();
    if (body.starts_with("Stress test ")) {
      finish();
      stress_passes_ = std::max(stress_passes_.value_or(0), count_before(body, " passed"));
      return true;
    }
    if (!body.starts_with("Summary [") || !contains_any(body, {" run: ", " stress run iteration"}))
      return false;
    finish();
    // A stress run counts its iterations, of which one test can fail any number.
    if (contains(body, " stress run iteration")) {
      out().end_session(kNextest, std::min<uint64_t>(count_before(body, " failed"), 1),
                        std::exchange(stress_passes_, {}).value_or(0));
      return true;
    }
    // Brackets break a count down, as in `5 passed (1 timed out)`.
    uint64_t failed = 0;
    for (const std::string_view part : split_outside_brackets(after(body, " run: "), ", ")) {
      for (const std::string_view label : Literals{" failed", " exec failed", " timed out"})
        failed += count_before(before(part, " ("), label);
    }
    out().note_skips(count_before(body, " skipped"));
    out().end_session(kNextest, failed, count_before(body, " passed"));
    return true;
  }

  bool read_status(std::string_view body) {
    const std::optional<StatusLine> parsed = parse_status_line(body);
    if (!parsed) return false;
    auto [status, binary, test] = *parsed;
    const bool is_script = consume(status, "SETUP");
    status = trim_left(status);
    const Meaning meaning = meaning_of(status);
    if (meaning == Meaning::nothing) return true;
    if (is_script) {
      // `name: command`
      test = before(binary, ":");
      binary = "setup script";
    }

    // Without capture, the output has come before its status. With it, tests start side by side.
    const Sighting* block = out().block_of(kNextest);
    if (block != nullptr && block->standing == Standing::presumed &&
        (meaning == Meaning::passed || is_only_a_command(block->text)))
      out().discard();
    out().close();
    out().set_suite(binary);
    quoting_ = true;
    if (meaning == Meaning::started) {
      out().open_presumed(kNextest, test);
    } else if (meaning != Meaning::passed) {
      fail(status, test);
    } else if (!is_script) {
      const bool after_retry = status == "FLAKY" || body.starts_with("TRY");
      if (after_retry) retried_ = test;
      out().pass(test, after_retry);
    }
    return true;
  }

  void fail(std::string_view status, std::string_view test) {
    const Meaning meaning = meaning_of(status);
    Sighting sighting = out().sighting(kNextest, test);
    sighting.crashed = meaning == Meaning::timed_out || meaning == Meaning::crashed;
    sighting.fails_if_flaky = status == "FLKY-FL" || stress_passes_;
    if (const std::string cause = cause_of(status); !cause.empty())
      out().report_cause(sighting, cause);
    // What follows a pass is no attempt's failure.
    out().open(std::move(sighting), status == "FLKY-FL" ? Role::status : Role::report);
  }

  bool read_old_header(std::string_view body) {
    static const Pattern kHeader(
        R"(^\S+ (?:TRY \d+ )?(?:STDOUT|STDERR|OUTPUT): +(\S+) +(.*?)(?: ---)?$)");
    const Match match = kHeader.find(body);
    if (!match) return false;
    const Sighting* block = out().block_of(kNextest);
    if (block == nullptr || block->test != match[2]) {
      out().set_suite(match[1]);
      out().open_presumed(kNextest, match[2]);
    }
    quoting_ = true;
    return true;
  }

  std::string retried_;                    ///< The last test that passed on a retry.
  std::optional<uint64_t> stress_passes_;  ///< The most of one iteration; empty in other runs.
  bool quoting_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_nextest(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Nextest>(transcript);
}

}  // namespace nearmiss
