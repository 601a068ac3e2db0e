// `meson test` and its `testlog.txt`. A test's output comes after its status, or before it where
// tests run verbosely one at a time. The file has no statuses, so there only the summary tells.

#include <set>
#include <string>
#include <utility>

#include "runners/runner.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kMeson = "meson";

/// Starts with `12/30 `.
bool is_counted(std::string_view text) {
  return !consume_while(text, is_digit).empty() && consume(text, "/") &&
         !consume_while(text, is_digit).empty() && text.starts_with(' ');
}

/// The lines around a test's output, which are drawn in ASCII where the locale needs that.
bool is_drawn_in(std::string_view text, std::string_view inside) {
  const std::string_view mark = text.starts_with('-') ? "-" : "―";
  constexpr size_t kShortest = 70;
  if (text.size() < kShortest) return false;
  consume_all(text, mark);
  consume_all_suffixes(text, mark);
  return trim(text) == inside;
}

/// The line that will end the output which this one starts; empty if it starts none.
std::string closing_line_for(std::string_view text) {
  constexpr size_t kWidth = 78;
  std::string rule(kWidth, '-');
  if (is_drawn_in(text, "✀")) return replace_all(rule, "-", "―");
  if (is_drawn_in(text, "8<")) return rule;
  return text == "--- command ---" ? "-------" : "";
}

class Meson : public Runner {
 public:
  Meson(Transcript& transcript, Wrapped& wrapped) : Runner(transcript), wrapped_(wrapped) {}

  Cues cues() const override { return {{"0/", "00", "Ok: ", "Summary of", "Log of Meson"}}; }
  bool wants_every_line() const override { return place_ != Place::outside || is_in_the_file_; }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    if (line.is_boundary) place_ = Place::outside;
    if (!wants_every_line() && out().is_taken_from(kMeson)) return false;
    if (is_counted(body) && read_status(body)) return true;
    if (read_total(body)) return true;
    if (place_ == Place::totals) end_totals();
    if (body.starts_with("Log of Meson test suite")) is_in_the_file_ = true;
    if (body == "Summary of Failures:") {
      leave_test();
      return true;
    }
    if (is_in_the_file_ && read_file_line(body)) return true;
    return place_ != Place::outside && read_output(body);
  }

  void finish() override {
    if (place_ == Place::totals) end_totals();
  }

 private:
  enum class Place : uint8_t { outside, below_status, output, totals };

  bool read_status(std::string_view text) {
    static const Pattern kStatus(
        R"(^\d+/\d+ +(.+?) +(?:RUNNING$|(OK|FAIL|ERROR|TIMEOUT|INTERRUPT|UNEXPECTEDPASS|EXPECTEDFAIL|SKIP|IGNORED))"
        R"( *\d+\.\d+ ?s(?: +(.*))?$))");
    const Match status = kStatus.find(text);
    if (!status) return false;
    const std::string_view test = status[1];
    const std::string_view result = status[2].empty() ? "RUNNING" : status[2];
    const bool is_harmless = is_one_of(result, {"OK", "EXPECTEDFAIL", "SKIP", "IGNORED"});
    if (is_harmless && out().block_of(kMeson) != nullptr) out().discard();
    leave_test();
    place_ = Place::below_status;
    is_muted_ = is_harmless;
    if (result == "OK") out().pass_wrapper(test);
    if (is_harmless) return true;
    if (result != "RUNNING") report(test, result, status[3]);
    open(test, result == "RUNNING" ? Standing::presumed : Standing::failed);
    out().block()->crashed = is_aborted_ = contains(status[3], "SIGABRT");
    return true;
  }

  void report(std::string_view test, std::string_view result, std::string_view cause) {
    logged_.erase(std::string(test));
    Sighting sighting = out().wrapper_sighting(kMeson, test);
    // Only its output tells whether an abort is a crash.
    sighting.crashed = is_one_of(result, {"TIMEOUT", "INTERRUPT"}) ||
                       (contains(cause, "signal") && !contains(cause, "SIGABRT"));
    if (result == "TIMEOUT") cause = "Timeout";
    if (result == "UNEXPECTEDPASS") cause = "It was expected to fail, and passed";
    const bool says_nothing = contains(cause, "exit status") && !contains(cause, "signal");
    out().report_cause(std::move(sighting), says_nothing ? "" : cause);
  }

  void open(std::string_view test, Standing standing) {
    Sighting output = out().wrapper_sighting(kMeson, test);
    output.standing = standing;
    out().set_wrapper(test);
    out().open(std::move(output));
  }

  void leave_test() {
    place_ = Place::outside;
    wrapped_.end_output();
  }

  bool read_output(std::string_view text) {
    if (text.starts_with(">>> ")) return true;
    if (place_ == Place::below_status) {
      last_line_ = closing_line_for(text);
      place_ = Place::output;
      if (!last_line_.empty()) return true;
      leave_test();
      return false;
    }
    // C's assertions abort.
    if (Sighting* block = out().block_of(kMeson);
        is_aborted_ && block != nullptr && contains_any(text, {"ssert", "ERROR:"}))
      block->crashed = false;
    if (!is_in_the_file_ && text == last_line_) {
      // The status of a verbose test is still to come.
      const Sighting* block = out().block_of(kMeson);
      if (block == nullptr || block->standing == Standing::failed) leave_test();
      return true;
    }
    return is_muted_ || is_one_of(text, {"stdout:", "stderr:", "--- stdout ---", "--- stderr ---"});
  }

  bool read_file_line(std::string_view text) {
    constexpr size_t kMostLogged = 100'000;
    if (place_ == Place::output) {
      if (is_rule(text, '=', 78) && text.size() == 78) leave_test();
      return place_ != Place::output || is_drawn_in(text, "stdout") || is_drawn_in(text, "stderr");
    }
    if (consume(text, "test:  ")) test_ = trim(text);
    if (consume(text, "result:  "))
      is_muted_ = is_one_of(trim(text), {"exit status 0", "exit status 77"});
    if (!is_drawn_in(text, "stdout") && !is_drawn_in(text, "stderr")) return false;
    place_ = Place::output;
    if (is_muted_) return true;
    if (logged_.size() < kMostLogged) logged_.insert(test_);
    open(test_, Standing::presumed);
    return true;
  }

  bool read_total(std::string_view text) {
    static const Pattern kTotal(R"(^([A-Z][A-Za-z ]+):  +(\d+)$)");
    const Match total =
        place_ == Place::totals || text.starts_with("Ok:  ") ? kTotal.find(text) : Match{};
    if (!total) return false;
    const uint64_t count = parse_count(total[2]).value_or(0);
    if (total[1] == "Ok") {
      leave_test();
      passed_ = count;
      failed_ = 0;
    }
    if (is_one_of(total[1], {"Fail", "Unexpected Pass", "Timeout"})) failed_ += count;
    place_ = Place::totals;
    return true;
  }

  void end_totals() {
    // The summary did not list these, so they failed as they were expected to.
    for (const std::string& test : std::exchange(logged_, {})) out().pass_wrapper(test);
    out().end_wrapper_session(kMeson, failed_, passed_);
    place_ = Place::outside;
    is_in_the_file_ = false;
  }

  Wrapped& wrapped_;
  Place place_ = Place::outside;
  bool is_muted_ = false;  ///< The output is that of a test which has not failed.
  bool is_in_the_file_ = false;
  bool is_aborted_ = false;
  std::string last_line_;  ///< Of the output.
  std::string test_;
  std::set<std::string> logged_;
  uint64_t passed_ = 0;
  uint64_t failed_ = 0;
};

}  // namespace

std::unique_ptr<Runner> make_meson(Transcript& transcript, Wrapped& wrapped) {
  return std::make_unique<Meson>(transcript, wrapped);
}

}  // namespace nearmiss
