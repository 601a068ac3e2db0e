// Catch2's console reporter, versions 2 and 3.

#include <string>
#include <vector>

#include "runners/runner.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kCatch2 = "catch2";
constexpr size_t kShortestCatchRule = 60;

class Catch2 : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override {
    return {{"----", "====", "All tests passed", "test cases:"}, {": FAILED:", " application."}};
  }
  bool wants_every_line() const override { return rules_ > 0; }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    if (read_header(line)) return true;
    if (body.back() == ':' && body.ends_with(": FAILED:")) {
      out().begin_failed_check(kCatch2);
      return false;
    }
    if (is_rule(body, '=', kShortestCatchRule) && out().block_of(kCatch2) != nullptr) out().close();
    if (body.ends_with(" host application.") && contains(body, " is a Catch")) {
      out().begin_session(kCatch2);
      return true;
    }
    if (body.starts_with("All tests passed (")) {
      out().end_session(kCatch2, 0, count_before(body, " test case"));
      return true;
    }
    if (!body.starts_with("test cases:") || !contains(body, "|")) return false;
    out().set_expected_failures(count_before(body, " failed as expected"));
    const std::string totals = replace_all(body, "failed as expected", "");
    out().note_skips(count_before(totals, " skipped"));
    out().end_session(kCatch2, count_before(totals, " failed"), count_before(totals, " passed"));
    return true;
  }

  void finish() override { rules_ = 0; }

 private:
  /// A header is a rule of dashes, the test and its sections, another rule, a location, and a rule
  /// of dots. Only the dots tell it from other tools' output.
  bool read_header(const Line& line) {
    constexpr size_t kLongestHeader = 16;
    if (is_rule(line.body, '-', kShortestCatchRule)) {
      if (rules_ != 1) names_.clear();
      rules_ = rules_ == 1 && !names_.empty() ? 2 : 1;
      indent_ = line.text.size() - line.body.size();
      lines_since_rule_ = 0;
      if (out().block_of(kCatch2) != nullptr) out().close();
      return false;
    }
    if (rules_ == 0) return false;
    if (rules_ == 2 && is_rule(line.body, '.', kShortestCatchRule)) {
      open_test();
      return true;
    }
    if (rules_ == 1) names_.emplace_back(line.text.substr(std::min(indent_, line.text.size())));
    if (++lines_since_rule_ > kLongestHeader) rules_ = 0;
    return false;
  }

  void open_test() {
    rules_ = 0;
    std::string test(trim(names_.front()));
    std::string sections;
    for (size_t i = 1; i < names_.size(); ++i) {
      // Sections are indented; the rest of a wrapped name is not.
      std::string& part = names_[i].starts_with(' ') || !sections.empty() ? sections : test;
      part.append(part.empty() ? "" : " ").append(trim(names_[i]));
    }
    out().open_presumed(kCatch2, test).parameters = sections;
  }

  int rules_ = 0;
  size_t indent_ = 0;
  size_t lines_since_rule_ = 0;
  std::vector<std::string> names_;
};

}  // namespace

std::unique_ptr<Runner> make_catch2(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Catch2>(transcript);
}

}  // namespace nearmiss
