// Julia's Test. A test is a test set, and each `@test` that fails in it has a report of its own.

#include <string>
#include <utility>

#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kJulia = "julia";

class Julia : public Runner {
 public:
  using Runner::Runner;

  // A report's first line starts with any name, and ends in the number of a line.
  Cues cues() const override {
    return {{"Test Summary:", "Testing Running", "Error in testset", "Expression: "},
            {":0", "00", "Failed", "During Test"}};
  }
  bool wants_every_line() const override { return !columns_.empty() || is_in_a_report_; }

  bool read(const Line& line) override {
    std::string_view body = line.body;
    if (!columns_.empty()) return read_totals(std::exchange(columns_, {}), body);
    if (consume(body, "Error in testset ")) {
      // Test sets that ran in another process are named on the line above.
      set_ = before(body, " on worker ");
      std::erase(set_, '"');
      if (set_.ends_with(':')) set_.pop_back();
      return true;
    }
    if (body.starts_with("Test Summary:")) {
      out().close_test();
      columns_ = after_last(body, "|");
      return true;
    }
    if (body == "Testing Running tests...") out().begin_session(kJulia);
    if (read_header(body)) return true;
    // A paste may start below the header.
    if (body.starts_with("Expression: ") && out().block() == nullptr &&
        contains_any(body, {"≈", "isapprox", " == ", " < "}))
      open({}, {});
    is_in_a_report_ = out().block_of(kJulia) != nullptr;
    if (is_in_a_report_ && starts_with_any(body, {"Stacktrace:", "ERROR: "})) out().close();
    return false;
  }

  void finish() override {
    columns_.clear();
    set_.clear();
  }

 private:
  bool read_header(std::string_view text) {
    if (!contains(text, ".jl:") && !contains(text, "]:") && !text.ends_with("Test Failed") &&
        !text.ends_with("During Test"))
      return false;
    static const Pattern kHeader(
        R"(^(?:From worker \d+:\s+)?(?:(.*): )?)"
        R"((?:Test Failed|Error During Test|Unexpected Pass)(?: at (.+))?$)");
    const Match header = kHeader.find(text);
    if (header)
      open(header[1].empty() ? std::exchange(set_, {}) : std::string(header[1]), header[2]);
    return static_cast<bool>(header);
  }

  void open(const std::string& set, std::string_view location) {
    Sighting sighting = out().sighting(kJulia, set);
    if (set.empty()) sighting.standing = Standing::presumed;
    out().open_check(std::move(sighting), location);
    is_in_a_report_ = true;
  }

  /// The first row is the whole set's, and has a figure in each column.
  bool read_totals(const std::string& columns, std::string_view row) {
    const std::string names = one_line(columns);
    const std::string figures = one_line(after_last(row, "|"));
    uint64_t failed = 0;
    uint64_t passed = 0;
    std::string_view rest = figures;
    for (const std::string_view name : split(names, " ")) {
      const uint64_t count = parse_count(before(rest, " ")).value_or(0);
      if (name == "Pass") passed = count;
      if (name == "Fail" || name == "Error") failed += count;
      rest = after(rest, " ");
    }
    out().end_session(kJulia, failed, passed);
    return true;
  }

  std::string columns_;  ///< Of the summary whose first row comes next.
  std::string set_;
  bool is_in_a_report_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_julia(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Julia>(transcript);
}

}  // namespace nearmiss
