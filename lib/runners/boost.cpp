// Boost.Test, which gives each failed check one line that names its test.

#include <string>

#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kBoost = "boost";

class Boost : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override { return {{"Running ", "*** "}}; }

  /// A failure can start with anything, and a paste need not have the line that starts the run.
  bool is_attentive() const override {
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
      // The total counts checks, not tests.
      out().end_session(kBoost, contains(body, "No errors") ? 0 : 1, 0);
      return true;
    }
    static const Pattern kFailure(R"re(^(?:(.*): )?(?:fatal )?error:? in "(.+?)": (.*)$)re");
    const Match match = contains(body, " in \"") ? kFailure.find(body) : Match{};
    if (!match) return false;
    lines_since_failure_ = 0;
    out().open_unterminated(out().sighting(kBoost, match[2]));
    out().append(std::string(match[1]) + ": Failure");
    out().append(match[3]);
    return true;
  }

 private:
  uint64_t lines_since_failure_ = 0;
};

}  // namespace

std::unique_ptr<Runner> make_boost(Transcript& transcript) {
  return std::make_unique<Boost>(transcript);
}

}  // namespace nearmiss
