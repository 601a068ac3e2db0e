#include "runners/junit.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <new>
#include <utility>

#include <fmt/format.h>
#include <pugixml.hpp>

#include "input/escapes.hpp"
#include "input/fingerprint.hpp"
#include "input/line_reader.hpp"
#include "runners/job_reader.hpp"
#include "runners/junit_names.hpp"
#include "runners/pytest_ids.hpp"
#include "runners/transcript.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

/// Tiny elements take over thirty times their size as a tree, so the parser's memory is rationed.
thread_local size_t tree_bytes = 0;

void ration_parser_memory() {
  static std::once_flag once;
  std::call_once(
      once, pugi::set_memory_management_functions,
      [](size_t bytes) {
        tree_bytes += bytes;
        return tree_bytes > limits::kXmlTreeBytes ? nullptr : ::operator new(bytes, std::nothrow);
      },
      [](void* memory) { ::operator delete(memory); });
  tree_bytes = 0;
}

/// An element's text, which a `]]>` in it splits into several sections.
std::string text_of(const pugi::xml_node& element) {
  std::string text;
  for (const pugi::xml_node& child : element.children()) text += child.value();
  return text;
}

std::string output_of(const pugi::xml_node& element) {
  return text_of(element.child("system-out")) + "\n" + text_of(element.child("system-err"));
}

/// nextest's description can be the first line of a panic that its output has whole.
std::string panic_in(const pugi::xml_node& element) {
  for (const char* stream : {"system-err", "system-out"}) {
    if (std::string text = text_of(element.child(stream)); contains(text, "panicked at"))
      return text;
  }
  return {};
}

bool is_problem(std::string_view element) {
  return element == "failure" || element == "error";
}

/// Adds the text of one problem, as the runner would have printed it.
void add_text(const pugi::xml_node& problem, Sighting& attempt) {
  if (attempt.text_is_cut) return;
  std::string text = attempt.runner == "nextest" ? panic_in(problem) : "";
  if (text.empty()) text = text_of(problem);
  // Surefire's further attempts.
  if (trim(text).empty()) text = text_of(problem.child("stackTrace"));
  if (trim(text).empty()) text = attribute(problem, "message");
  // With `--tb=no` or `--tb=line`, pytest marks only the first line of the message.
  if (attempt.runner == "pytest" && text.starts_with("E   ") && !contains(text, "\nE "))
    text = replace_all(text, "\n    ", "\nE   ");
  attempt.crashed = attempt.crashed || !id_in_worker_crash(text).empty();
  // Catch2 ends with the place that its console output starts with.
  if (const std::string_view whole = trim(text);
      whole.starts_with("FAILED:") && contains(whole, "\nat "))
    text = fmt::format("{}: {}", after_last(whole, "\nat "),
                       whole.substr(0, find_last(whole, "\nat ")));
  else if (attempt.runner == "gtest" && contains(text, "\n"))
    text = fmt::format("{}: Failure\n{}", before(text, "\n"), after(text, "\n"));
  attempt.text.append(strip_escapes(text)) += '\n';
  if (attempt.text.size() > limits::kFailureTextBytes) cut_middle(attempt);
}

/// CTest writes a test that it could not start as skipped, although it counts it as failed.
bool could_not_start(const pugi::xml_node& test) {
  return attribute(test, "status") == "notrun" &&
         starts_with_any(attribute(test.child("skipped"), "message"),
                         {"Unable to find", "Fixture dependency", "Required Files", "Failed to"});
}

uint64_t stated_failures(const pugi::xml_node& suite) {
  return parse_count(attribute(suite, "failures")).value_or(0) +
         parse_count(attribute(suite, "errors")).value_or(0);
}

class CaseReader : public pugi::xml_tree_walker {
 public:
  CaseReader(std::string_view xml, Events& events) : xml_(xml), events_(events) {}

  bool for_each(pugi::xml_node& node) override {
    const std::string_view kind = node.name();
    if (kind == "testcase") read_case(node);
    if (kind == "FailuresTotal") stated_.front() += parse_count(node.child_value()).value_or(0);
    if (kind == "FailedTest" || kind == "Test") read_case_of_cppunit(node);
    if (kind.starts_with("testsuite") && depth() < 2) {
      stated_.at(static_cast<size_t>(depth())) += stated_failures(node);
      events_.saw_origin({.time = time_in(attribute(node, "timestamp"))});
    }
    if (!is_problem(kind) && !kind.starts_with("flaky")) return true;
    ++problems_;
    if (is_problem(kind) && std::string_view(node.parent().name()).starts_with("testsuite"))
      read_problem_of_suite(node);
    return true;
  }

  void finish() {
    // Writers count tests or checks, so only a total beyond both shows that cases are missing.
    if (const uint64_t stated = std::ranges::max(stated_); stated > problems_)
      session_->failed = stated;
    events_.left_session(session_);
  }

 private:
  uint64_t line_of(const pugi::xml_node& node) {
    const auto offset = static_cast<size_t>(std::max<ptrdiff_t>(node.offset_debug(), 0));
    if (offset > counted_to_) {
      line_ += static_cast<uint64_t>(
          std::ranges::count(xml_.substr(counted_to_, offset - counted_to_), '\n'));
      counted_to_ = std::min(offset, xml_.size());
    }
    return line_;
  }

  Sighting report_at(const pugi::xml_node& node, Sighting sighting) {
    sighting.role = Role::report;
    sighting.session = session_;
    sighting.line = line_of(node);
    return sighting;
  }

  void read_problem_of_suite(const pugi::xml_node& problem) {
    Sighting failure = report_at(
        problem, {.runner = kJunit, .test = std::string(attribute(problem.parent(), "name"))});
    add_text(problem, failure);
    events_.saw(std::move(failure));
  }

  /// CppUnit's own format, which is not JUnit's.
  void read_case_of_cppunit(const pugi::xml_node& test) {
    const std::string_view name = test.child_value("Name");
    if (std::string_view(test.parent().name()) == "SuccessfulTests") {
      ++session_->passed;
      return events_.passed({{}, name, session_.get()});
    }
    if (std::string_view(test.parent().name()) != "FailedTests") return;
    ++problems_;
    Sighting failure = report_at(test, {.runner = "cppunit", .test = std::string(name)});
    const pugi::xml_node place = test.child("Location");
    failure.text =
        fmt::format("{}:{}: Failure\n", place.child_value("File"), place.child_value("Line"));
    add_text(test.child("Message"), failure);
    events_.saw(std::move(failure));
  }

  void read_case(const pugi::xml_node& test) {
    Sighting failure = report_at(test, identify(test));
    const std::string_view status = attribute(test, "status");
    const pugi::xml_node skipped = test.child("skipped");
    // Catch2 writes the failed checks of a test that may fail, and this beside them.
    if (contains(attribute(skipped, "message"), "!mayfail")) return;
    bool failed = is_one_of(status, {"fail", "failed"});
    bool retried = false;
    const Sighting blank = failure;
    for (const pugi::xml_node& child : test.children()) {
      const std::string_view kind = child.name();
      if (is_problem(kind) || (child == skipped && could_not_start(test))) {
        // Only GoogleTest's failures are marked off in one text. Others are subtests or phases.
        if (failure.runner != "gtest" && !failure.text.empty())
          events_.saw(std::exchange(failure, blank));
        failed = true;
        add_text(child, failure);
      } else if (starts_with_any(kind, {"flaky", "rerun"})) {
        retried = true;
        Sighting attempt = blank;
        add_text(child, attempt);
        events_.saw(std::move(attempt));
      }
    }
    if (failed) {
      report(test, std::move(failure));
    } else if (skipped.empty() && !is_one_of(status, {"notrun", "disabled", "skipped"})) {
      ++session_->passed;
      events_.passed({failure.suite, failure.test, session_.get(), retried});
    }
  }

  void report(const pugi::xml_node& test, Sighting failure) {
    if (std::string panic = failure.runner == "nextest" ? panic_in(test) : ""; !panic.empty()) {
      failure.text = strip_escapes(panic);
      if (failure.text.size() > limits::kFailureTextBytes) cut_middle(failure);
    }
    if (failure.runner != kJunit || contains(trim(failure.text), "\n"))
      return events_.saw(std::move(failure));

    // The case is a whole program, and only its output says more than that it failed. Bazel keeps
    // that beside its one case.
    const bool is_alone =
        test.previous_sibling("testcase").empty() && test.next_sibling("testcase").empty();
    const pugi::xml_node holder = is_alone && trim(output_of(test)).empty() ? test.parent() : test;
    const std::string output = output_of(holder);
    const std::string cause(trim(std::exchange(failure.text, {})));
    failure.crashed = is_one_of(cause, {"Timeout", "SEGFAULT", "ILLEGAL", "Subprocess aborted"});
    if (!trim(output).empty()) {
      failure.is_wrapper = true;
      read_output(output, line_of(holder.child("system-out")), failure);
      failure.role = Role::summary;
    }
    if (cause != "Failed") failure.text = cause;
    events_.saw(std::move(failure));
  }

  void read_output(std::string_view output, uint64_t first_line, const Sighting& wrapper) {
    JobReader reader(events_);
    reader.wrap_in(wrapper);
    MemorySource source(output);
    read_lines(source, reader.marker(), [&](std::span<const Line> lines) {
      for (Line line : lines) {
        line.number += first_line - 1;
        reader.read({&line, 1});
      }
      return true;
    });
    reader.finish();
  }

  std::string_view xml_;
  Events& events_;
  std::shared_ptr<Session> session_ = std::make_shared<Session>(
      Session{.runner = kJunit, .line = 1, .started = true, .ended = true});
  std::array<uint64_t, 2> stated_{};  ///< The failures that the root counts, and its suites.
  uint64_t problems_ = 0;
  size_t counted_to_ = 0;
  uint64_t line_ = 1;
};

}  // namespace

bool is_junit(std::string_view head) {
  consume(head, kByteOrderMark);
  return starts_with_any(trim_left(head), {"<?xml", "<testsuite", "<!--"}) &&
         (contains(head, "<testsuite") ||
          (contains(head, "<TestRun>") && contains(head, "<FailedTests")));
}

MaybeError read_junit(std::string_view xml, Events& events) {
  ration_parser_memory();
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(xml.data(), xml.size(), pugi::parse_default, pugi::encoding_utf8);
  if (parsed.status == pugi::status_out_of_memory) {
    return Error{fmt::format("its elements take more memory than the limit of {} MiB for JUnit XML",
                             limits::kXmlTreeBytes / limits::kMiB)};
  }
  CaseReader reader(xml, events);
  document.traverse(reader);
  reader.finish();
  if (parsed.status == pugi::status_ok) return std::nullopt;
  const auto line = std::ranges::count(xml.substr(0, static_cast<size_t>(parsed.offset)), '\n') + 1;
  return Error{fmt::format("damaged JUnit XML at line {}: {}", line, parsed.description())};
}

}  // namespace nearmiss
