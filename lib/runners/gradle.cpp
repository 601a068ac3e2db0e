// Gradle's test task. By default it shows a failure's exception and place, and not its message.

#include <algorithm>
#include <utility>

#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kGradle = "gradle";

class Gradle : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override {
    return {{"BUILD SUCCESSFUL", "Task :"},
            {" FAILED", " PASSED", " STANDARD_OUT", " STANDARD_ERROR", " failed", " skipped"}};
  }
  bool wants_every_line() const override {
    return is_in_output_ || out().block_of(kGradle) != nullptr;
  }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    is_in_output_ = is_in_output_ && body.size() < line.text.size();
    if (is_in_output_) return true;
    has_tasks_ = has_tasks_ || body.starts_with("Task :");
    if (read_result(body) || read_totals(body)) return true;
    // By default, this is all that a green run shows.
    has_tested_ = has_tested_ || (body.starts_with("Task :") &&
                                  (body.ends_with(":test") || body.ends_with("Test")));
    if (body.starts_with("BUILD SUCCESSFUL") && (std::exchange(has_tested_, false) || passed_ > 0))
      out().end_session(kGradle, 0, std::exchange(passed_, 0));
    if (out().block_of(kGradle) != nullptr && starts_with_any(body, {"Task :", "FAILURE: "}))
      out().close();
    return false;
  }

 private:
  bool read_result(std::string_view text) {
    if (!contains(text, " > ")) return false;
    const std::string_view result = after_last(text, " ");
    if (!is_one_of(result, {"FAILED", "PASSED", "SKIPPED", "STANDARD_OUT", "STANDARD_ERROR"}))
      return false;
    static const Pattern kResult(
        R"(^(?:Gradle Test (?:Run \S+ > Gradle Test )?Executor \d+ > )?(\w.* > .+) \w+$)");
    const std::string_view test = kResult.find(text)[1];
    // A paste has no task above it, and then the first word must look like a class.
    if (test.empty() || !(has_tasks_ || std::ranges::any_of(before(test, " "), is_upper)))
      return false;
    is_in_output_ = result.starts_with("STANDARD");
    out().close_test();
    if (result == "FAILED") out().open_unterminated(out().sighting(kGradle, test));
    if (result != "PASSED") return true;
    ++passed_;
    out().pass(test);
    return true;
  }

  bool read_totals(std::string_view text) {
    std::string_view rest = text;
    const auto total = parse_count(consume_while(rest, is_digit));
    if (!total || !starts_with_any(rest, {" tests completed, ", " test completed, "})) return false;
    const uint64_t failed = count_before(text, " failed");
    passed_ = 0;
    out().end_session(kGradle, failed,
                      *total - std::min(*total, failed + count_before(text, " skipped")));
    return true;
  }

  uint64_t passed_ = 0;
  bool has_tasks_ = false;
  bool has_tested_ = false;
  bool is_in_output_ = false;  ///< Of a test, which need not have failed.
};

}  // namespace

std::unique_ptr<Runner> make_gradle(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Gradle>(transcript);
}

}  // namespace nearmiss
