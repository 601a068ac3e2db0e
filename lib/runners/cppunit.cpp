// CppUnit's compiler and text outputters. One gives its totals last, and the other first.

#include <algorithm>
#include <string>
#include <utility>

#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kCppunit = "cppunit";

class Cppunit : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override {
    return {{"Test name: ", "Run: ", "0) test: ", "00) test: ", "Failures !!!", "OK ("},
            {"Assertion", " Error"}};
  }

  bool read(const Line& line) override {
    std::string_view body = line.body;
    if (consume(body, "Test name: ")) return read_name(body, line.number);
    if (body.starts_with("Run: ")) return read_totals(body);
    if (body.starts_with("OK (")) return read_green_totals(body);
    if (body == "Failures !!!") return true;
    if (is_digit(body.front())) return read_numbered(body);
    if (!consume_suffix(body, "Assertion") && !consume_suffix(body, "Error")) return false;
    body = trim(body);
    if (!consume_suffix(body, ":")) return false;
    place_ = body;
    place_line_ = line.number;
    out().close_block_of(kCppunit);
    return false;
  }

 private:
  bool read_name(std::string_view test, uint64_t line) {
    // Other programs announce their tests in these words.
    if (line != place_line_ + 1 && (line > kPasteHead || !contains(test, "::"))) return false;
    out().open_check(out().sighting(kCppunit, test), std::exchange(place_, {}));
    return true;
  }

  bool read_numbered(std::string_view text) {
    static const Pattern kHeader(R"(^\d+\) test: (.+) \([FE]\)(?: line: (\d+) (.*))?$)");
    const Match header = contains(text.substr(0, 16), ") test: ") ? kHeader.find(text) : Match{};
    if (!header) return false;
    out().open_check(out().sighting(kCppunit, header[1]),
                     std::string(header[3]).append(":").append(header[2]));
    return true;
  }

  bool read_totals(std::string_view text) {
    static const Pattern kTotals(
        R"(^Run: +(\d+) +(Failure total: +\d+ +)?Failures: +(\d+) +Errors: +(\d+))");
    const Match totals = kTotals.find(text);
    if (!totals) return false;
    out().end_noted_session();
    const auto count = [&](size_t group) { return parse_count(totals[group]).value_or(0); };
    const uint64_t failed = count(3) + count(4);
    out().note_totals(kCppunit, failed, count(1) - std::min(count(1), failed));
    // The text outputter prints its reports after the totals, and the compiler-style one before.
    if (!totals[2].empty()) out().end_noted_session();
    return true;
  }

  bool read_green_totals(std::string_view text) {
    static const Pattern kTotals(R"(^OK \((\d+)(?: tests?)?\)$)");
    const auto passed = parse_count(kTotals.find(text)[1]);
    if (!passed) return false;
    out().end_noted_session();
    out().end_session(kCppunit, 0, *passed);
    return true;
  }

  static constexpr uint64_t kPasteHead = 3;

  std::string place_;
  uint64_t place_line_ = UINT64_MAX - 1;
};

}  // namespace

std::unique_ptr<Runner> make_cppunit(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Cppunit>(transcript);
}

}  // namespace nearmiss
