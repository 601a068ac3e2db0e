#include "runners/junit.hpp"

#include <algorithm>
#include <mutex>
#include <new>

#include <fmt/core.h>
#include <pugixml.hpp>

#include "input/escapes.hpp"
#include "runners/transcript.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

std::string_view attribute(const pugi::xml_node& node, const char* name) {
  // A suite is asked once for each of its tests, so the search must be short.
  constexpr int kMostAttributes = 64;
  pugi::xml_attribute known = node.first_attribute();
  for (int i = 0; i < kMostAttributes && !known.empty(); ++i, known = known.next_attribute()) {
    if (std::string_view(known.name()) == name) return known.value();
  }
  return "";
}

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

/// Undoes pytest's spelling of `tests/a.py::Class` as `tests.a.Class`, so that the test has the
/// same id as in a log.
std::string pytest_node_id(std::string_view owner, std::string_view name) {
  if (owner.empty()) return replace_all(name, ".", "/") + ".py";  // a collection error
  std::string path;
  std::string classes;
  for (const std::string_view part : split(owner, ".")) {
    if (!classes.empty() || (!path.empty() && !part.empty() && is_upper(part.front()))) {
      classes.append("::").append(part);
    } else {
      path.append(path.empty() ? "" : "/").append(part);
    }
  }
  return fmt::format("{}.py{}::{}", path, classes, name);
}

Sighting identify(const pugi::xml_node& test) {
  const std::string_view owner = attribute(test, "classname");
  const std::string_view name = attribute(test, "name");
  if (attribute(test.parent(), "name") == "pytest") {
    return {.runner = "pytest", .test = pytest_node_id(owner, name)};
  }
  if (attribute(test.parent().parent(), "name") == "nextest-run" || contains(name, "::")) {
    return {.runner = "nextest", .suite = std::string(owner), .test = std::string(name)};
  }
  const bool is_gtest = !attribute(test, "result").empty() || attribute(test, "status") == "run";
  return {.runner = is_gtest ? "gtest" : "junit",
          .test = owner.empty() || owner == name ? std::string(name)
                                                 : fmt::format("{}.{}", owner, name),
          .parameters = std::string(trim(fmt::format("{} {}", attribute(test, "type_param"),
                                                     attribute(test, "value_param"))))};
}

/// Adds the text of one problem, as the runner would have printed it.
void add_text(const pugi::xml_node& problem, std::string_view errors_of_test, Sighting& attempt) {
  if (attempt.text_is_cut) return;
  std::string_view text = problem.text().get();
  if (trim(text).empty()) text = attribute(problem, "message");
  // nextest's description can be the first line of a panic that its stderr has whole.
  std::string_view errors = problem.child("system-err").text().get();
  if (errors.empty() && attempt.text.empty()) errors = errors_of_test;
  if (attempt.runner == "nextest" && contains(errors, "panicked at")) text = errors;
  std::string printed = attempt.runner == "gtest"
                            ? fmt::format("{}: Failure\n{}", before(text, "\n"), after(text, "\n"))
                            : std::string(text);
  attempt.text.append(strip_escapes(printed)) += '\n';
  if (attempt.text.size() > limits::kFailureTextBytes) cut_middle(attempt);
}

class CaseReader : public pugi::xml_tree_walker {
 public:
  CaseReader(std::string_view xml, Events& events) : xml_(xml), events_(events) {}

  bool for_each(pugi::xml_node& node) override {
    if (std::string_view(node.name()) == "testcase") read_case(node);
    return true;
  }

  void finish() { events_.left(session_); }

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

  void read_case(const pugi::xml_node& test) {
    Sighting failure = identify(test);
    failure.role = Role::report;
    failure.session = session_;
    failure.line = line_of(test);
    bool failed = false;
    bool retried = false;
    const Sighting blank = failure;
    const std::string_view errors = test.child("system-err").text().get();
    for (const pugi::xml_node& child : test.children()) {
      const std::string_view kind = child.name();
      if (kind == "failure" || kind == "error") {
        failed = true;
        add_text(child, errors, failure);
      } else if (starts_with_any(kind, {"flaky", "rerun"})) {
        retried = true;
        Sighting attempt = blank;
        add_text(child, "", attempt);
        events_.saw(std::move(attempt));
      }
    }
    if (failed) {
      events_.saw(std::move(failure));
    } else if (test.child("skipped").empty() && attribute(test, "status") != "notrun") {
      ++session_->passed;
      events_.passed({failure.suite, failure.test, session_.get(), retried});
    }
  }

  std::string_view xml_;
  Events& events_;
  std::shared_ptr<Session> session_ =
      std::make_shared<Session>(Session{.runner = "junit", .started = true, .ended = true});
  size_t counted_to_ = 0;
  uint64_t line_ = 1;
};

}  // namespace

bool is_junit(std::string_view head) {
  consume(head, kByteOrderMark);
  return starts_with_any(trim_left(head), {"<?xml", "<testsuite", "<!--"}) &&
         contains(head, "<testsuite");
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
