// Maven's Surefire and Failsafe. Each failure has a report under its class, and a line in the
// summary, which counts only where the log lacks the report.

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "runners/runner.hpp"
#include "runners/test_ids.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kMaven = "maven";

/// `pkg.Class.method`, which versions spell `method(pkg.Class)`, `method` or in full.
std::string full_java_name(std::string_view printed, std::string_view owner) {
  static const Pattern kClassLast(R"(^(.+)\(((?:[a-z]\w*\.)*[A-Z][\w$]*)\)$)");
  const Match old = kClassLast.find(printed);
  // The brackets may as well hold the type of a parameter.
  if (old && (old[2] == owner || (contains(old[2], ".") && !contains(before(old[1], "["), "."))))
    return std::string(old[2]).append(".").append(old[1]);
  const bool is_full = owner.empty() || printed.starts_with(owner);
  return is_full ? std::string(printed) : std::string(owner).append(".").append(printed);
}

/// `Class.method`, as the summary has it.
std::string summary_name_of(std::string_view test) {
  const TestId id = parse_java_id(test);
  return std::string(id.innermost_scope()) + "." + id.function;
}

bool consume_maven_tag(std::string_view& text) {
  // GitHub's web page shows two of them as words, and keeps the space that follows.
  if (starts_with_any(text, {"Error:  ", "Warning:  "})) {
    text = after(text, ": ");
    return true;
  }
  return consume(text, "[ERROR]") || consume(text, "[INFO]") || consume(text, "[WARNING]");
}

class Maven : public Runner {
 public:
  using Runner::Runner;

  Cues cues() const override {
    return {{"[ERROR]", "Error:  ", "Warning:  ", "[INFO]", "[WARNING]", "T E S T S",
             "Tests run: ", "Failed tests:", "Flaked tests:"},
            {"<<< FAILURE!", "<<< ERROR!"}};
  }
  bool wants_every_line() const override {
    return list_ != List::none || out().block_of(kMaven) != nullptr;
  }

  bool read(const Line& line) override {
    std::string_view text = line.body;
    const bool is_tagged = consume_maven_tag(text);
    const bool is_indented = (is_tagged ? text : line.text).starts_with("  ");
    text = trim_left(text);
    if (text == "T E S T S") out().begin_session(kMaven);
    if (text.starts_with("Tests run: ")) return read_counts(text);
    if (text.ends_with("!") && read_header(text)) return true;
    if (!line.body.starts_with("[INFO]") && read_list_head(text)) return true;
    if (list_ == List::crashes) return read_crashed(text);
    // A paste may start in the middle of the list.
    static const Pattern kListed(R"(^(?:\[ERROR\]|Error: )   [A-Z][\w$>]*\.[\w$]+:\d+(?:->| ))");
    if (list_ == List::none && is_indented && is_tagged && kListed.occurs_in(line.body))
      list_ = List::failures;
    if (list_ != List::none && (is_indented || is_tagged) && read_listed(text)) return true;
    if (list_ != List::none && !is_tagged && (is_repeat_ || list_ == List::flakes)) return true;
    if (!line.body.starts_with("[INFO]") && !text.starts_with("Running ")) return false;
    out().close_block_of(kMaven);
    if (!text.empty()) list_ = List::none;
    return false;
  }

  void finish() override {
    list_ = List::none;
    reported_.clear();
  }

 private:
  enum class List : uint8_t { none, failures, flakes, crashes };

  bool read_counts(std::string_view text) {
    static const Pattern kCounts(
        R"(^Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+))");
    const Match counts = kCounts.find(text);
    if (!counts) return false;
    out().close_test();
    if (contains(text, "Time elapsed")) {
      owner_ = after(text, "- in ");
      return true;
    }
    const auto count = [&](size_t group) { return parse_count(counts[group]).value_or(0); };
    const uint64_t failed = count(2) + count(3);
    out().end_session(kMaven, failed, count(1) - std::min(count(1), failed + count(4)));
    finish();
    return true;
  }

  bool read_header(std::string_view text) {
    static const Pattern kHeader(R"(^(.+?)(?: --)? +Time elapsed: .* <<< (?:FAILURE|ERROR)!$)");
    const Match header = kHeader.find(text);
    if (!header) return false;
    const std::string test = full_java_name(header[1], owner_);
    if (reported_.size() < kMostReported) reported_.insert(summary_name_of(test));
    list_ = List::none;
    out().open_unterminated(out().sighting(kMaven, test));
    return true;
  }

  bool read_list_head(std::string_view text) {
    const bool is_old = consume(text, "Failed tests:");
    if (is_one_of(text, {"Flakes:", "Flaked tests:"})) {
      list_ = List::flakes;
    } else if (text == "Crashed tests:") {
      list_ = List::crashes;
    } else if (is_old || is_one_of(text, {"Failures:", "Errors:", "Tests in error:"})) {
      list_ = List::failures;
    } else {
      return false;
    }
    out().close_test();
    is_repeat_ = false;
    // The oldest versions put the first entry on the same line.
    if (is_old) read_listed(trim(text));
    return true;
  }

  bool read_crashed(std::string_view text) {
    static const Pattern kClass(R"(^(?:\w+\.)*[A-Z][\w$]*$)");
    if (!kClass.occurs_in(text)) list_ = List::none;
    if (list_ == List::none) return false;
    Sighting crash = out().sighting(kMaven, text);
    crash.crashed = true;
    out().report_cause(std::move(crash), "The forked VM ended in the middle of it");
    return true;
  }

  /// `Class.method:12->helper:30 message`, or `method(pkg.Class): message`.
  bool read_listed(std::string_view text) {
    static const Pattern kEntry(
        R"(^(?:((?:\w+\.)*[A-Z][\w$]*[>.](?:[\w$]+[>.])*[\w$]+(?:[\[({]\S*)?)(?::(\d+))?(?:->\S+)?|(\S+\([\w.$]+\)):?)(?: +(.*))?$)");
    if (text.starts_with("Run ")) return true;
    const Match entry = kEntry.find(text);
    if (!entry) return false;
    std::string test = entry[3].empty() ? std::string(entry[1]) : full_java_name(entry[3], "");
    // An inherited test has the class that declares it after its own.
    if (contains(test, ">"))
      test = std::string(before(test, ">")).append(".").append(after_last(test, "."));
    out().close_test();
    if (list_ == List::flakes) {
      out().pass(test, /*after_retry=*/true);
      return true;
    }
    // The summary names a test by its stack, which need not be the name in its report.
    is_repeat_ = (out().in_session_of(kMaven) && !reported_.empty()) ||
                 reported_.contains(summary_name_of(test));
    if (is_repeat_) return true;
    out().open_unterminated(out().sighting(kMaven, test));
    out().append(entry[4]);
    return true;
  }

  static constexpr size_t kMostReported = 100'000;

  std::string owner_;  ///< The class whose reports follow.
  std::set<std::string> reported_;
  List list_ = List::none;
  bool is_repeat_ = false;  ///< The summary's entry has had its report.
};

}  // namespace

std::unique_ptr<Runner> make_maven(Transcript& transcript, Wrapped& /*wrapped*/) {
  return std::make_unique<Maven>(transcript);
}

}  // namespace nearmiss
