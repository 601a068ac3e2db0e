// cargo-nextest. Each test's output is a whole libtest report, which must not be counted again.

#include <optional>

#include "runners/runner.hpp"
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
    return {{"Starting ", "Summary [", "--- ",        "──── ",   "ABORT", "DELAY", "FAIL",
             "FLAKY",     "LEAK",      "PASS",        "RETRY",   "SETUP", "SIG",   "SKIP",
             "SLOW",      "START",     "TERMINATING", "TIMEOUT", "TRY",   "XFAIL"}};
  }
  bool is_attentive() const override { return quoting_; }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    if (is_upper(body.front()) && (read_status(body) || read_run_line(body))) return true;
    if (starts_with_any(body, {"--- ", "---- ", "──── "}) && read_old_header(body)) return true;
    if (!quoting_) return false;
    if (line.text.starts_with("error: test run failed") || body == "────────────") finish();
    if (starts_with_any(body, {"stdout ─", "stderr ─", "output ─", "stdout -", "stderr -"})) {
      out().keep_open();
      return true;
    }
    return false;
  }

  bool has_the_floor() const override { return quoting_; }

  void finish() override {
    if (out().block_of(kNextest) != nullptr) out().close();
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
    if (!body.starts_with("Summary [") || !contains(body, " run: ")) return false;
    finish();
    const uint64_t failed = count_before(body, " failed") + count_before(body, " timed out");
    out().end_session(kNextest, failed, count_before(body, " passed"));
    return true;
  }

  bool read_status(std::string_view body) {
    const std::optional<StatusLine> parsed = parse_status_line(body);
    if (!parsed) return false;
    const auto& [status, binary, test] = *parsed;
    if (is_one_of(status, {"SLOW", "TERMINATING", "TRMNTG", "SKIP", "DELAY", "XFAIL"})) return true;

    // Without capture, the output has come before its status.
    const Sighting* block = out().block_of(kNextest);
    const bool passed = is_one_of(status, {"PASS", "LEAK", "FLAKY"});
    if (passed && block != nullptr && block->standing == Standing::presumed) out().discard();
    out().close();
    out().set_suite(binary);
    quoting_ = true;
    if (passed) {
      out().pass(test, status == "FLAKY" || body.starts_with("TRY"));
      return true;
    }
    Sighting sighting = out().sighting(kNextest, test);
    if (status == "START" || status == "RETRY") {
      sighting.standing = Standing::presumed;
    } else if (!contains_any(status, {"FAIL", "FL"})) {
      sighting.crashed = true;
      out().report_cause(sighting,
                         status.starts_with('T') ? "timed out" : "crashed: " + std::string(status));
    }
    out().open(std::move(sighting));
    return true;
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

  bool quoting_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_nextest(Transcript& transcript) {
  return std::make_unique<Nextest>(transcript);
}

}  // namespace nearmiss
