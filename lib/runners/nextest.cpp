// cargo-nextest. Each test's output is a whole libtest report, which must not be counted again.

#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kNextest = "nextest";

class Nextest : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override { return {"ADFLPRSTX-\xE2", ""}; }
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
    if (body.size() < 2 || !is_upper(body[1]) || !contains(body.substr(0, 20), " [") ||
        !contains_any(body.substr(0, 40), {"s] ", " ] "})) {
      return false;
    }
    static const Pattern kStatus(
        R"(^(?:TRY \d+ )?([A-Z][A-Z+ -]*?)(?: \d+/\d+)? \[(?:[ >\d.*]+s| +)\] +(?:\[\d+/\d+\] +)?)"
        R"((?:\([^)]*\) +)?(\S+) +(\S.*)$)");
    const Match match = kStatus.find(body);
    if (!match) return false;
    const std::string_view status = match[1];
    if (is_one_of(status, {"SLOW", "TERMINATING", "TRMNTG", "SKIP", "DELAY", "XFAIL"})) return true;

    // Without capture, the output has come before its status.
    const Sighting* block = out().block_of(kNextest);
    const bool passed = is_one_of(status, {"PASS", "LEAK", "FLAKY"});
    if (passed && block != nullptr && block->standing == Standing::presumed) out().discard();
    out().close();
    out().set_suite(match[2]);
    quoting_ = true;
    if (passed) {
      out().pass(match[3], status == "FLAKY" || body.starts_with("TRY"));
      return true;
    }
    Sighting sighting = out().sighting(kNextest, match[3]);
    if (status == "START" || status == "RETRY") {
      sighting.standing = Standing::presumed;
    } else if (!contains_any(status, {"FAIL", "FL"})) {
      sighting.crashed = true;
      Sighting cause = sighting;
      cause.role = Role::summary;
      cause.text = status.starts_with('T') ? "timed out" : "crashed: " + std::string(status);
      out().report(std::move(cause));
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
      Sighting sighting = out().sighting(kNextest, match[2]);
      sighting.standing = Standing::presumed;
      out().open(std::move(sighting));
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
