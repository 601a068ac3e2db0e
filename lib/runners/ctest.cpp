// CTest. With -V a test's output comes before its status, tagged with the test's number; with
// --output-on-failure it comes after, untagged; with both it comes twice.

#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kCtest = "ctest";

class Ctest : public Runner {
 public:
  Ctest(Transcript& transcript, Wrapped& wrapped) : Runner(transcript), wrapped_(wrapped) {}

  Cues cues() const override { return {"ST0123456789", ""}; }
  bool is_attentive() const override { return listing_ || is_repeat_; }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    if (listing_ && read_listed(body)) return true;
    if (read_start(body) || read_status(body) || read_totals(body)) return true;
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
    if (!(is_digit(body.front()) || body.front() == 'T') || !body.ends_with(" sec")) return false;
    static const Pattern kStatus(
        R"(^(?:\d+/\d+ +)?Test +#(\d+): (.+?) \.* *(?:([A-Za-z ]*)\*\*\*)?)"
        R"((Passed|Failed|Timeout|Exception|Skipped|Not Run)(.*?) *[\d.*]+ sec$)");
    const Match match = kStatus.find(body);
    if (!match) return false;
    const std::string_view result = match[4];
    const bool failed =
        result != "Passed" && result != "Skipped" && !contains(match[5], "Disabled");
    wrapped_.end_output();
    is_repeat_ = wrapped_.end_stream(match[1], !failed) && failed;
    if (result == "Passed") out().pass_wrapper(match[2]);
    if (!failed) return true;
    const std::string cause =
        one_line(match[3].empty() ? std::string(result).append(match[5]) : match[3]);
    report(match[2], result == "Failed" ? "" : cause);
    out().set_wrapper(match[2]);
    Sighting output = out().wrapper_sighting(kCtest, match[2]);
    output.stream = match[1];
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
    sighting.role = Role::summary;
    sighting.crashed = !cause.empty() && !cause.starts_with("Not Run");
    sighting.text = cause;
    out().report(std::move(sighting));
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
