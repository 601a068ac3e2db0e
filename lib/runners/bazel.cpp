// `bazel test`. Every shard and attempt of a target prints a block of its own.

#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kBazel = "bazel";
constexpr size_t kClosingRuleLength = 80;

bool is_target(std::string_view text) {
  return text.starts_with("//") || (text.starts_with('@') && contains(before(text, " "), "//"));
}

class Bazel : public Runner {
 public:
  Bazel(Transcript& transcript, Wrapped& wrapped) : Runner(transcript), wrapped_(wrapped) {}

  Cues cues() const override { return {{"====", "//", "@", "FAIL: ", "TIMEOUT: ", "Executed "}}; }

  bool read(const Line& line) override {
    std::string_view body = line.body;
    switch (body.front()) {
      case '=':
        if (consume(body, "==================== Test output for ")) return open_output(body);
        if (!in_output_ || body.size() != kClosingRuleLength || !is_rule(body, '=', 1))
          return false;
        end_output();
        return true;
      case '/':
      case '@':
        return is_target(body) && read_summary(body);
      case 'F':
      case 'T':
        return read_attempt(body);
      case 'E':
        return read_totals(body);
      default:
        return false;
    }
  }

 private:
  void end_output() {
    wrapped_.end_output();
    in_output_ = false;
  }

  bool open_output(std::string_view text) {
    consume_suffix(text, ":");
    const std::string_view target = before(text, " ");
    end_output();
    in_output_ = true;
    Sighting sighting = out().wrapper_sighting(kBazel, target);
    // With --test_output=all, targets that pass have a block too.
    sighting.standing = Standing::presumed;
    out().set_wrapper(target);
    out().open(std::move(sighting));
    return true;
  }

  bool read_attempt(std::string_view text) {
    const bool timed_out = consume(text, "TIMEOUT: ");
    if (!(timed_out || consume(text, "FAIL: ")) || !is_target(text)) return false;
    report(before(text, " "), timed_out ? "timed out" : "");
    return true;
  }

  bool read_summary(std::string_view body) {
    static const Pattern kSummary(
        R"(^(\S+) +(?:\([^)]*cached\) +)?(PASSED|FLAKY|TIMEOUT|FAILED)(?: in |, failed in ))");
    const Match match = kSummary.find(body);
    if (!match) return false;
    if (in_output_) end_output();
    if (match[2] == "FLAKY") report(match[1], "");
    if (match[2] == "PASSED" || match[2] == "FLAKY") {
      out().pass_wrapper(match[1], match[2] == "FLAKY");
    } else {
      report(match[1], match[2] == "TIMEOUT" ? "timed out" : "");
    }
    return true;
  }

  bool read_totals(std::string_view body) {
    if (!body.starts_with("Executed ") || !contains(body, " out of ")) return false;
    const std::string totals = replace_all(after(body, ": "), "fails", "fail");
    out().end_wrapper_session(
        kBazel, count_before(totals, " fail locally") + count_before(totals, " fail remotely"),
        count_before(totals, " test"));
    return true;
  }

  void report(std::string_view target, std::string_view cause) {
    Sighting sighting = out().wrapper_sighting(kBazel, target);
    sighting.crashed = !cause.empty();
    out().report_cause(std::move(sighting), cause);
  }

  Wrapped& wrapped_;
  bool in_output_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_bazel(Transcript& transcript, Wrapped& wrapped) {
  return std::make_unique<Bazel>(transcript, wrapped);
}

}  // namespace nearmiss
