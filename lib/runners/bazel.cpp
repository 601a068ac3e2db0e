// `bazel test`. Every shard and attempt of a target prints a block of its own.

#include <set>
#include <utility>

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

std::string_view cause_of_target(std::string_view status) {
  if (status == "TIMEOUT") return "timed out";
  if (status == "INCOMPLETE") return "did not finish";
  if (status == "FAILED TO BUILD") return "failed to build";
  return status == "REMOTE FAILURE" ? "could not be run remotely" : "";
}

class Bazel : public Runner {
 public:
  Bazel(Transcript& transcript, Wrapped& wrapped) : Runner(transcript), wrapped_(wrapped) {}

  Cues cues() const override {
    return {
        {"====", "//", "@", "FAIL: ", "TIMEOUT: ", "Executed ", "INFO: Build", "WARNING: Build"}};
  }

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
      case 'I':
      case 'W':
        // What failed before was another build than what runs now.
        if (contains(body, " changed, discarding analysis cache"))
          failed_elsewhere_.merge(std::exchange(failed_, {}));
        return false;
      default:
        return false;
    }
  }

  void finish() override { failed_in_summary_.clear(); }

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
    const std::string_view status = before(text, ": ");
    text = after(text, ": ");
    if (!is_one_of(status, {"FAIL", "TIMEOUT"}) || !is_target(text)) return false;
    report(before(text, " "), status);
    return true;
  }

  bool read_summary(std::string_view body) {
    // A target that is built in several configurations has a line for each, which names it.
    static const Pattern kSummary(
        R"(^(\S+) +(?:\([^)]*\) +)*(PASSED|FLAKY|TIMEOUT|FAILED TO BUILD|FAILED|INCOMPLETE|)"
        R"(REMOTE FAILURE|NO STATUS|SKIPPED)(?:$| in |, failed in ))");
    const Match match = kSummary.find(body);
    if (!match) return false;
    if (in_output_) end_output();
    const std::string_view target = match[1];
    const std::string_view status = match[2];
    if (is_one_of(status, {"NO STATUS", "SKIPPED"})) return true;
    const uint64_t key = stable_hash(target);
    if (status != "PASSED") report(target, status);
    if (!is_one_of(status, {"PASSED", "FLAKY"})) {
      if (failed_.size() + failed_elsewhere_.size() >= limits::kFailuresPerLog) return true;
      failed_.insert(key);
      failed_in_summary_.insert(key);
    } else if (!failed_in_summary_.contains(key) && !failed_elsewhere_.contains(key)) {
      out().pass_wrapper(target, status == "FLAKY");
    }
    return true;
  }

  bool read_totals(std::string_view body) {
    if (!body.starts_with("Executed ") || !contains(body, " out of ")) return false;
    const std::string totals = replace_all(after(body, ": "), "fails", "fail");
    uint64_t failed = 0;
    for (const std::string_view way : Literals{" fail to build", " fail locally", " fail remotely"})
      failed += count_before(totals, way);
    out().end_wrapper_session(kBazel, failed, count_before(totals, " test"));
    finish();
    return true;
  }

  void report(std::string_view target, std::string_view status) {
    Sighting sighting = out().wrapper_sighting(kBazel, target);
    sighting.crashed = is_one_of(status, {"TIMEOUT", "INCOMPLETE"});
    out().report_cause(std::move(sighting), cause_of_target(status));
  }

  Wrapped& wrapped_;
  std::set<uint64_t> failed_;  ///< Since the build options last changed.
  // A pass of one of these targets is in another configuration, and so no retry.
  std::set<uint64_t> failed_in_summary_;
  std::set<uint64_t> failed_elsewhere_;
  bool in_output_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_bazel(Transcript& transcript, Wrapped& wrapped) {
  return std::make_unique<Bazel>(transcript, wrapped);
}

}  // namespace nearmiss
