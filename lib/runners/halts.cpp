#include "runners/halts.hpp"

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kStepEnd = "Process completed with exit code ";

/// `is_marked` says that the CI service put its own mark in front, which a test's output lacks.
bool tells_of_a_stop(std::string_view text, bool is_marked) {
  if (text.starts_with("!!!"))
    return contains_any(text, {" KeyboardInterrupt ", "outcomes.Exit: "});
  if (text.starts_with("slurmstepd")) return contains(text, " CANCELLED AT ");
  if (is_marked && text.starts_with("The ") && contains(text, " was canceled")) return true;
  // What `timeout`, SIGKILL and SIGTERM leave.
  if (consume(text, kStepEnd)) return is_one_of(text, {"124.", "137.", "143."});
  if (starts_with_any(text, {"The job ", "The action "}))
    return contains_any(text,
                        {"exceeded the maximum", "has timed out after", "was canceled because"});
  return starts_with_any(
      text,
      {"The runner has received a shutdown signal", "ERROR: Job failed: execution took longer",
       "ERROR: Job failed: canceled", "Build timed out", "Cancelling nested steps due to timeout",
       "Finished: ABORTED", "No output has been received in the last", "Too long with no output"});
}

bool tells_of_a_breakdown(std::string_view text) {
  return starts_with_any(text, {"INTERNALERROR> Traceback", "error: test failed, to rerun pass",
                                "[  FAILED  ] 0 tests,"});
}

bool tells_of_a_failed_build(std::string_view text) {
  if (starts_with_any(text, {"make", "gmake"}))
    return contains(text, ": *** ") && !text.ends_with("(ignored)");
  return starts_with_any(text,
                         {"error: could not compile", "error: failed to run custom build command",
                          "ninja: build stopped", "ERROR: Build did NOT complete", "Build FAILED.",
                          "-- Configuring incomplete", "compilation terminated.", "collect2: error",
                          "ERROR: Failed building wheel", "error: subprocess-exited-with-error"});
}

bool tells_of_tests_not_run(std::string_view text) {
  if (starts_with_any(text, {"//", "@"})) return text.ends_with(" NO STATUS");
  return is_one_of(text, {"No tests ran", "No tests were found!!!"});
}

bool tells_of_a_failed_step(std::string_view text) {
  if (consume(text, kStepEnd)) return text != "0.";
  return starts_with_any(text, {"ERROR: Job failed", "Finished: FAILURE"});
}

std::optional<Halt::Kind> kind_of(const Line& line) {
  std::string_view text = line.body;
  // GitHub's web page shows its tag as a word.
  const bool is_marked = consume(text, "Error: ") || line.has_tag;
  if (tells_of_a_stop(text, is_marked)) return Halt::Kind::stopped;
  if (tells_of_a_breakdown(text)) return Halt::Kind::broke_down;
  if (tells_of_a_failed_build(text)) return Halt::Kind::not_built;
  if (tells_of_tests_not_run(text)) return Halt::Kind::not_run;
  if (tells_of_a_failed_step(text)) return Halt::Kind::failed_step;
  return std::nullopt;
}

}  // namespace

Cues halt_cues() {
  return {{"Process", "The ", "ERROR", "Build", "Cancelling", "Finished", "No ", "Too long", "make",
           "gmake", "error", "ninja", "-- Configuring", "compilation", "collect2", "Error: ", "!!!",
           "slurmstepd", "INTERNALERROR"},
          {"NO STATUS", "listed below:"}};
}

std::optional<Halt> halt_in(const Line& line) {
  constexpr size_t kLongestQuote = 160;
  const std::optional<Halt::Kind> kind = kind_of(line);
  if (!kind) return std::nullopt;
  return Halt{*kind, line.number, printable(shorten(line.body, kLongestQuote))};
}

}  // namespace nearmiss
