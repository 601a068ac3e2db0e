// R's testthat, also inside `R CMD check`, and a failed `stopifnot(all.equal(…))` without it.

#include <optional>
#include <string>

#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kTestthat = "testthat";

struct ReportHeader {
  std::string kind;  ///< "failure", "error", "warning" or "skip"
  std::string_view test;
  std::string location;
};

/// Without the rule that it stands in, which is drawn in ASCII where the locale needs that.
std::string_view title_in(std::string_view line) {
  for (const std::string_view mark : {"─", "══", "--"}) {
    if (!line.starts_with(mark)) continue;
    consume_all(line, mark);
    consume_all_suffixes(line, mark.substr(mark.size() == 2 ? 1 : mark.size() - 3));
  }
  return trim(line);
}

std::optional<ReportHeader> parse_report_header(std::string_view title) {
  static const Pattern kCurrent(
      R"(^(?:\d+\. )?(Failure|Error|Warning|Skip) \('?([^()']*(?:\.[Rr]\b[:\d]*|Line \d+|\?\?\?))'?\): (.*)$)");
  static const Pattern kNumbered(
      R"(^(?:\d+\. )?(Failure|Error): (.*?) *\(@([^#()]*)(?:#(\d+))?\)$)");
  static const Pattern kPlaceFirst(R"(^(\S+\.[Rr]:\d+): (failure|error|warning|skip): (.*)$)");
  if (const Match match = kCurrent.find(title))
    return ReportHeader{lower(match[1]), match[3], std::string(match[2])};
  if (const Match match = kNumbered.find(title))
    return ReportHeader{lower(match[1]), match[2],
                        std::string(match[3]).append(":").append(match[4])};
  if (const Match match = kPlaceFirst.find(title))
    return ReportHeader{std::string(match[2]), match[3], std::string(match[1])};
  return std::nullopt;
}

class Testthat : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override {
    return {{"─", "══", "-- ", "Failure", "Error", "0. ", "00. ", "OK: ", "test-"},
            {" ]", " are not equal:"}};
  }
  bool wants_every_line() const override { return out().block_of(kTestthat) != nullptr; }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    if (starts_with_any(body, {"[ FAIL ", "[ OK: ", "OK: "})) return read_totals(body);
    if (body == "Execution halted") out().end_noted_session();
    // CMake's many lines start as an ASCII rule does.
    if (body.starts_with("-- ") && !wants_every_line() && !may_be_a_header(body.substr(3)))
      return false;
    const std::string_view title = title_in(body);
    const bool is_in_a_rule = title.size() < body.size();
    if (is_in_a_rule || body == "Backtrace:") close_report();
    if (is_in_a_rule && title.starts_with("Failure: "))
      return open({"failure", after(title, ": "), {}});
    if (body.starts_with("Error") && body.ends_with(" are not equal:") && out().block() == nullptr)
      out().open_unnamed(kTestthat);
    if (!may_be_a_header(title)) return false;
    const std::optional<ReportHeader> header = parse_report_header(title);
    return header && open(*header);
  }

 private:
  static bool may_be_a_header(std::string_view title) {
    if (title.starts_with("test")) return contains_any(title.substr(0, 200), {".R:", ".r:"});
    consume_while(title, is_digit);
    consume(title, ". ");
    return starts_with_any(title, {"Failure", "Error", "Warning (", "Skip ("});
  }

  void close_report() { out().close_block_of(kTestthat); }

  bool open(const ReportHeader& header) {
    close_report();
    if (header.kind == "warning" || header.kind == "skip") return true;
    out().open_check(out().sighting(kTestthat, header.test), header.location);
    return true;
  }

  bool read_totals(std::string_view text) {
    static const Pattern kFailures(R"(FAIL(?:ED:)? (\d+))");
    static const Pattern kPassed(R"((?:PASS|OK:) (\d+))");
    const auto failed = parse_count(kFailures.find(text)[1]);
    const auto passed = parse_count(kPassed.find(text)[1]);
    if (!failed || !passed) return false;
    close_report();
    // They are printed before the reports, among them and after them. The last ones count.
    out().note_totals(kTestthat, *failed, *passed);
    return true;
  }
};

}  // namespace

std::unique_ptr<Runner> make_testthat(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Testthat>(transcript);
}

}  // namespace nearmiss
