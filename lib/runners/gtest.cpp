// GoogleTest. absl's Python runner prints the same status lines.

#include <string>
#include <utility>

#include "runners/runner.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kGtest = "gtest";
constexpr std::string_view kFailed = "[  FAILED  ]";
constexpr size_t kTagLength = kFailed.size();

/// `file:12: Failure`, or MSVC's `file(12): error: ...` with the words of a GoogleTest message.
bool starts_a_failure(std::string_view text) {
  if (text.back() == 'e' && text.ends_with(": Failure")) return true;
  const size_t close = text.find(')');
  return close != kNotFound && text.substr(close).starts_with("): error: ") &&
         starts_with_any(after(text, "): error: "),
                         {"The difference ", "Expected", "Value of:", "Failed"});
}

bool tells_of_a_crash(std::string_view text) {
  return contains_any(text, {"Segmentation fault", "core dumped", "Aborted", "SIGSEGV", "SIGABRT",
                             "terminate called", "Sanitizer", "timed out", "Illegal instruction",
                             "Bus error", "Check failed", "Assertion `"});
}

/// Removes the tag that starts a status line. Pastes lose the padding inside it.
std::string_view consume_tag(std::string_view& text) {
  // These two are nearly all of a green log.
  if (consume(text, "[ RUN      ] ")) return "RUN";
  if (consume(text, "[       OK ] ")) return "OK";
  const size_t close = text.substr(0, kTagLength).find(']');
  if (close == kNotFound) return {};
  const std::string_view tag = trim(text.substr(1, close - 1));
  const bool padded = text[1] == ' ' && text[close - 1] == ' ';
  if (!padded && close + 1 != kTagLength) return {};
  text = trim_left(text.substr(close + 1));
  return tag;
}

class Gtest : public Runner {
 public:
  using Runner::Runner;

  // MSVC's lines start with a drive or a relative path.
  Cues cues() const override {
    return {{"[", "Repeating all", "C:", "D:", "E:", "."}, {": Failure", ", where", " ms)"}};
  }
  bool wants_every_line() const override {
    return passed_ || (out().in_session_of(kGtest) && out().block() == nullptr);
  }

  bool read(const Line& line) override {
    const std::string_view body = line.body;
    if (body.front() == '[' && read_tagged(body)) return true;
    end_session();
    if (body.starts_with("Repeating all tests (iteration")) repeating_ = true;
    if (out().block_of(kGtest) != nullptr && body.ends_with(" ms)")) {
      // A test's output need not end in a line feed.
      for (const std::string_view tag : Literals{"[       OK ]", kFailed}) {
        const size_t at = body.find(tag);
        if (at == kNotFound) continue;
        out().append(body.substr(0, at));
        return read_tagged(body.substr(at));
      }
    }
    if (!starts_a_failure(body)) return false;
    // With --gtest_brief, messages come before the only line that names their test.
    out().begin_failed_check(kGtest);
    return false;
  }

  // No other runner may start before the summary is known to be over.
  bool owns_the_stream() const override { return passed_.has_value(); }

  void finish() override {
    abandon_test(out().in_session_of(kGtest) || out().is_wrapped());
    end_session();
    repeating_ = false;
  }

 private:
  bool read_tagged(std::string_view text) {
    const std::string_view tag = consume_tag(text);
    if (tag == "RUN") {
      abandon_test(false);
      describe(out().open_presumed(kGtest, name_in(text)), text);
    } else if (tag == "OK" || tag == "SKIPPED") {
      if (out().block_of(kGtest) != nullptr) out().discard();
      tag == "OK" ? out().pass(name_in(text)) : out().note_skips(1);
    } else if (tag == "FAILED") {
      read_failed(text);
    } else if (tag == "==========") {
      read_banner(text);
    } else if (tag == "PASSED") {
      abandon_test(false);
      passed_ = count_before(text, " test");
    } else if (tag == "----------") {
      banner_parameters_ = after(text, ", where ");
    } else {
      return false;
    }
    return true;
  }

  static std::string_view name_in(std::string_view text) {
    std::string_view name = before(text, " ");
    consume_suffix(name, ",");
    return name;
  }

  /// Adds what the status line says after the test's name.
  void describe(Sighting& sighting, std::string_view text) const {
    sighting.may_be_short = true;
    sighting.repeated = repeating_;
    std::string_view rest = trim(text.substr(sighting.test.size()));
    if (rest.ends_with(" ms)")) rest = rest.substr(0, rest.rfind('('));
    consume(rest, ", where ");
    rest = trim(rest).empty() ? banner_parameters_ : trim(rest);
    if (!rest.empty()) sighting.parameters = rest;
  }

  void read_failed(std::string_view text) {
    if (text.empty()) return;
    if (contains(text, ", listed below:")) {
      failed_ = count_before(text, " test");
      return;
    }
    Sighting sighting = out().sighting(kGtest, name_in(text));
    describe(sighting, text);
    // A fixture's set-up fails under its suite's name, followed by a sentence.
    consume_suffix(text, ": SetUpTestSuite or TearDownTestSuite");
    sighting.test = name_in(text);
    Sighting* block = out().block();
    const bool timed = text.ends_with(" ms)");
    if (block != nullptr && (block->test == sighting.test || (timed && out().is_free()))) {
      sighting.role = Role::report;
      sighting.line = block->line;
      sighting.text = std::move(block->text);
      sighting.text_is_cut = block->text_is_cut;
      block->text.clear();
      if (!block->is_wrapper) out().discard();
    }
    out().report(std::move(sighting));
  }

  void read_banner(std::string_view text) {
    abandon_test(text.starts_with("Running ") && out().in_session_of(kGtest));
    end_session();
    if (text.starts_with("Running ")) out().begin_session(kGtest);
  }

  /// The summary has no last line of its own: it is over when something else is printed.
  void end_session() {
    if (!passed_) return;
    out().end_session(kGtest, std::exchange(failed_, 0), *passed_);
    passed_.reset();
  }

  /// The running test gave no result. Where the log is known to be whole, it died.
  void abandon_test(bool log_is_whole) {
    Sighting* running = out().block_of(kGtest);
    if (running == nullptr || running->test.empty()) return;
    if (contains(running->text, "): error: ")) running->standing = Standing::failed;
    running->is_unfinished = true;
    running->crashed = tells_of_a_crash(running->text) ||
                       (log_is_whole && running->standing == Standing::presumed);
    if (running->crashed) running->standing = Standing::failed;
    out().close();
  }

  std::string banner_parameters_;
  std::optional<uint64_t> passed_;
  uint64_t failed_ = 0;
  bool repeating_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_gtest(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Gtest>(transcript);
}

}  // namespace nearmiss
