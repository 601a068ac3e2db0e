// CTest. With -V a test's output comes before its status, tagged with the test's number; with
// --output-on-failure it comes after, untagged; with both it comes twice.

#include <optional>

#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kCtest = "ctest";

struct Status {
  std::string_view number;
  std::string_view test;
  std::string_view result;  ///< "Passed", "Exception: SegFault"
  std::string_view note;    ///< What stands before the stars, such as "Subprocess aborted".
};

/// `1/3 Test #1: NAME .....***Failed    0.00 sec`; a repeat has no `1/3`.
std::optional<Status> parse_status(std::string_view line) {
  if (!consume_suffix(line, " sec")) return std::nullopt;
  consume_while(line, [](char c) { return is_digit(c) || c == '/' || c == ' '; });
  if (!consume(line, "Test ")) return std::nullopt;
  line = trim_left(line);
  if (!consume(line, "#")) return std::nullopt;
  const std::string_view number = consume_while(line, is_digit);
  if (number.empty() || !consume(line, ": ")) return std::nullopt;
  line = trim_right(line.substr(0, line.find_last_not_of("0123456789.*") + 1));
  if (consume_suffix(line, " Passed")) {
    // The name ends at the space before its dots.
    line = trim_right(line);
    const std::string_view test = line.substr(0, line.find_last_not_of('.') + 1);
    return Status{number, test.ends_with(' ') ? trim_right(test) : line, "Passed"};
  }
  static const Pattern kOther(R"(^(.+?) \.* *(?:([A-Za-z ]*)\*\*\*)?)"
                              R"(((?:Failed|Timeout|Exception|Skipped|Not Run).*)$)");
  const Match match = kOther.find(line);
  if (!match) return std::nullopt;
  return Status{number, match[1], match[3], match[2]};
}

class Ctest : public Runner {
 public:
  Ctest(Transcript& transcript, Wrapped& wrapped) : Runner(transcript), wrapped_(wrapped) {}

  Cues cues() const override {
    return {{"Start ", "Test project ", "The following tests", "0% tests", "00% tests"}, {" sec"}};
  }
  bool wants_every_line() const override { return listing_ || is_repeat_; }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    if (listing_ && read_listed(body)) return true;
    if (read_start(body) || read_status(body) || read_totals(body)) return true;
    if (body.starts_with("Test project ") && !out().is_wrapped()) out().set("project", body);
    if (body == "The following tests FAILED:") {
      wrapped_.end_output();
      listing_ = true;
      return true;
    }
    if (line.is_boundary || !out().is_wrapped()) is_repeat_ = false;
    return is_repeat_;
  }

 private:
  bool read_start(std::string_view text) {
    if (!consume(text, "Start ")) return false;
    text = trim_left(text);
    const std::string_view number = consume_while(text, is_digit);
    if (number.empty() || !consume(text, ": ")) return false;
    wrapped_.end_output();
    Sighting wrapper = out().wrapper_sighting(kCtest, text);
    wrapper.standing = Standing::presumed;
    wrapped_.begin_stream(number, std::move(wrapper));
    return true;
  }

  bool read_status(std::string_view body) {
    const std::optional<Status> status = parse_status(body);
    if (!status) return false;
    const auto& [number, test, result, note] = *status;
    const bool failed =
        !starts_with_any(result, {"Passed", "Skipped"}) && !contains(result, "Disabled");
    wrapped_.end_output();
    is_repeat_ = wrapped_.end_stream(number, !failed) && failed;
    if (result.starts_with("Passed")) out().pass_wrapper(test);
    if (!failed) return true;
    report(test, result.starts_with("Failed") ? "" : one_line(note.empty() ? result : note));
    out().set_wrapper(test);
    Sighting output = out().wrapper_sighting(kCtest, test);
    output.stream = number;
    out().open(std::move(output));
    return true;
  }

  bool read_totals(std::string_view body) {
    if (!is_digit(body.front()) || !contains(body.substr(0, 20), "% tests passed")) return false;
    const uint64_t failed = count_before(body, " tests failed");
    const uint64_t total = parse_count(after(body, " out of ")).value_or(failed);
    wrapped_.end_output();
    out().end_wrapper_session(kCtest, failed, total - std::min(total, failed));
    return true;
  }

  bool read_listed(std::string_view body) {
    static const Pattern kListed(R"(^\d+ - (.+) \(([^()]+)\)(?: +\S.*)?$)");
    const Match match = kListed.find(body);
    listing_ = static_cast<bool>(match);
    if (match) report(match[1], match[2] == "Failed" ? "" : match[2]);
    return listing_;
  }

  void report(std::string_view test, std::string_view cause) {
    Sighting sighting = out().wrapper_sighting(kCtest, test);
    sighting.crashed = !cause.empty() && !cause.starts_with("Not Run");
    out().report_cause(std::move(sighting), cause);
  }

  Wrapped& wrapped_;
  bool listing_ = false;
  bool is_repeat_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_ctest(Transcript& transcript, Wrapped& wrapped) {
  return std::make_unique<Ctest>(transcript, wrapped);
}

}  // namespace nearmiss
