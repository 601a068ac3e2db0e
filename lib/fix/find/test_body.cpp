#include "fix/find/test_body.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "support/unicode.hpp"

namespace nearmiss::fix {
namespace {

using source::File;
using source::ScopeKind;

std::string_view plain_name(const Scope& function) {
  return source::as_string(function.name).value_or(function.name.text());
}

/// Generators add a number, a device or a dtype to the name of a body.
bool is_body_of(const Scope& function, const TestId& id) {
  const std::string_view name = plain_name(function);
  // Catch2 puts words of its own before a scenario's name.
  if (id.function.empty() || (function.head[0] == "SCENARIO" && contains(id.function, name)))
    return is_test(function);
  return id.function == name || (is_test(function) && id.function.starts_with(name) &&
                                 function.name.language() != Language::rust);
}

/// Python echoes the statement from the failing line on, and may leave lines out of a long one.
bool is_echo_of(std::string_view echo, const Span& statement) {
  // A recorder keeps it on one line, without its comments, and cuts a very long one short.
  constexpr size_t kLongestRecorded = 400;
  std::string code;
  for (size_t i = 0; i < statement.size(); ++i) code += source::squeezed(statement[i]);
  const std::string recorded = source::squeezed(echo);
  if (code == recorded ||
      (statement.line() != statement.last_line() && !contains(echo, "\n") &&
       (code.ends_with(recorded) || (echo.size() >= kLongestRecorded && contains(code, recorded)))))
    return true;
  const File& file = *statement.file;
  std::vector<std::string> lines;
  for (size_t line = statement.line(); line <= statement.last_line(); ++line)
    lines.push_back(source::squeezed(file.line(line)));
  std::vector<std::string_view> echoed = split(echo, "\n");
  if (contains(echoed.back(), kCutMark)) echoed.pop_back();
  auto next = lines.begin();
  for (const std::string_view line : echoed) {
    // Of a `with` or a loop, pytest may go on into the body.
    if (next == lines.end()) break;
    next = std::find(next, lines.end(), source::squeezed(line));
    if (next++ == lines.end()) return false;
  }
  return true;
}

/// The innermost statement with a token on this line; a head that its body follows counts last.
Span statement_on(const File& file, size_t line) {
  Span tokens = file.tokens_on(line);
  // A line inside a string has no token of its own.
  if (!tokens && tokens.begin > 0 && file.all().tree(tokens.begin - 1).last_line() >= line)
    tokens = file.all().upto(tokens.begin).from(tokens.begin - 1);
  Span found;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const Span statement = source::statement_of(tokens.from(i));
    // A named closure that is written on one line fails inside its body.
    const Span& function_name = source::scope_of(statement).owner()->name;
    if (!found || found.holds(function_name)) found = statement;
    if (statement && statement.begin >= found.end) found = found.through(statement);
  }
  return found;
}

class FrameFinder {
 public:
  FrameFinder(Project& project, const TestId& id, const Comparison& comparison, Language language)
      : project_(project), id_(id), comparison_(comparison), language_(language) {}

  OrDeclined<std::vector<FoundFrame>> find() && {
    for (const Frame& frame : comparison_.frames) {
      if (std::optional<Declined> declined = add(frame)) return *declined;
    }
    const auto is_own = [&](const FoundFrame& found) { return own_test(found) != nullptr; };
    const auto own = std::ranges::find_if(frames_, is_own);
    if (own == frames_.end()) return with_test_by_name();
    frames_.erase(frames_.begin(), own);
    // A closure's line says nothing of where the test calls it.
    if (const Scope* test = own_test(frames_.front()); test != frames_.front().function)
      frames_.insert(frames_.begin(), {test});
    return std::move(frames_);
  }

 private:
  const Scope* own_test(const FoundFrame& found) const {
    for (const Scope* scope = found.function; scope != nullptr; scope = scope->parent) {
      if (scope->kind == ScopeKind::function && is_body_of(*scope, id_)) return scope;
    }
    return nullptr;
  }

  /// Empty if the file is not as the frame says.
  std::optional<FoundFrame> frame_in(const File& file, const Frame& frame) const {
    const Span statement = statement_on(file, frame.line);
    if (!statement) return std::nullopt;
    const Scope* function = source::scope_of(statement.last_tree()).nearest(ScopeKind::function);
    const bool is_last = &frame == &comparison_.frames.back();
    const std::string& echo =
        is_last && language_ == Language::python ? comparison_.call : frame.source;
    if (!echo.empty() && !is_echo_of(echo, statement)) return std::nullopt;
    return FoundFrame{function, statement, !echo.empty()};
  }

  std::optional<Declined> add(const Frame& frame) {
    language_ = source::language_of(frame.file).value_or(language_);
    std::vector<FoundFrame> fitting;
    for (const std::string& path : project_.checkout.paths_for(frame.file)) {
      const Result<const File*> file = project_.checkout.file_at(path, language_);
      if (!file) return Declined{DeclineReason::unreadable, path + ": " + file.error().message};
      files_.push_back(*file);
      if (const std::optional<FoundFrame> found = frame_in(**file, frame))
        fitting.push_back(*found);
    }
    const bool is_here = !project_.checkout.paths_for(frame.file).empty();
    if (is_here && fitting.empty() && language_ == Language::python)
      return Declined{DeclineReason::changed};
    std::erase_if(fitting, [](const FoundFrame& found) { return found.function == nullptr; });
    if (std::ranges::any_of(fitting,
                            [&](const FoundFrame& found) { return own_test(found) != nullptr; }))
      std::erase_if(fitting, [&](const FoundFrame& found) { return own_test(found) == nullptr; });
    if (fitting.size() > 1) return ambiguous(*fitting[0].function, *fitting[1].function);
    frames_.insert(frames_.end(), fitting.begin(), fitting.end());
    return std::nullopt;
  }

  static Declined ambiguous(const Scope& one, const Scope& other) {
    return {DeclineReason::ambiguous_path,
            fmt::format("both {}:{} and {}:{} fit", one.head.file->path, one.head.line(),
                        other.head.file->path, other.head.line())};
  }

  enum class NameFit : uint8_t { none, by_path, by_name };

  /// How well the id's module or suite fits the function.
  NameFit likeness_of(const Scope& test) const {
    const std::string_view scope = id_.innermost_scope();
    if (language_ == Language::cpp) {
      const bool fits = test.bases.empty() || scope.empty() ||
                        find_word(scope, test.bases.back().text()) != kNotFound;
      return fits ? NameFit::by_name : NameFit::none;
    }
    for (const Scope* outer = test.parent; outer != nullptr; outer = outer->parent) {
      // burn names the module that its macro makes in an attribute.
      const auto names_it = [&](const Span& attribute) { return attribute.mentions({scope}); };
      if (outer->name.text() == scope || std::ranges::any_of(outer->decorators, names_it))
        return NameFit::by_name;
    }
    return find_word(test.name.file->path, scope) != kNotFound ? NameFit::by_path : NameFit::none;
  }

  std::vector<const Scope*> tests_in(const std::vector<const File*>& files) const {
    std::vector<const Scope*> tests;
    for (const File* file : files) {
      for (const Scope* function : file->outline.functions(id_.function)) {
        if (is_test(*function)) tests.push_back(function);
      }
    }
    // A Rust macro may put a body into modules of any name.
    NameFit best = language_ == Language::cpp ? NameFit::by_name : NameFit::none;
    for (const Scope* test : tests) best = std::max(best, likeness_of(*test));
    std::erase_if(tests, [&](const Scope* test) { return likeness_of(*test) < best; });
    return tests;
  }

  /// C++ and Rust give only the line of the assertion, or of the macro that made the test.
  OrDeclined<std::vector<FoundFrame>> with_test_by_name() {
    if (language_ == Language::python) {
      if (comparison_.frames.empty()) return Declined{DeclineReason::no_location};
      if (files_.empty()) return Declined{DeclineReason::outside_root};
      const bool is_in_test = std::ranges::any_of(comparison_.frames, [&](const Frame& frame) {
        return frame.function == id_.function && !project_.checkout.paths_for(frame.file).empty();
      });
      return Declined{is_in_test ? DeclineReason::changed : DeclineReason::no_location};
    }
    if (!frames_.empty() && frames_.front().function->name.text().starts_with('$'))
      return Declined{DeclineReason::unsupported_assertion, "a macro gives the test its name"};
    std::vector<const Scope*> tests = tests_in(files_);
    // A line of the test's own file that is in another test, or in no function, has moved.
    const bool has_moved =
        frames_.empty() ? language_ == Language::cpp : is_test(*frames_.front().function);
    if (!tests.empty() && has_moved) return Declined{DeclineReason::changed};
    if (tests.empty()) tests = tests_in(project_.checkout.files_naming(id_.function, language_));
    if (tests.size() > 1) return ambiguous(*tests[0], *tests[1]);
    if (tests.empty())
      return Declined{files_.empty() ? DeclineReason::outside_root : DeclineReason::no_location};
    frames_.insert(frames_.begin(), {tests.front()});
    return std::move(frames_);
  }

  Project& project_;
  const TestId& id_;
  const Comparison& comparison_;
  Language language_;
  std::vector<const File*> files_;
  std::vector<FoundFrame> frames_;
};

}  // namespace

OrDeclined<std::vector<FoundFrame>> find_frames(Project& project, const TestId& id,
                                                const Comparison& comparison, Language language) {
  return FrameFinder(project, id, comparison, language).find();
}

bool is_test(const Scope& function) {
  if (function.name.language() != Language::python) return function.is_marked_as_test;
  return function.name.text().starts_with("test") &&
         function.parent->nearest(ScopeKind::function) == nullptr;
}

std::string title_of(const Scope& function) {
  const Scope* type = function.nearest(ScopeKind::type);
  const Span owner = type != nullptr          ? type->name
                     : function.bases.empty() ? Span{}
                                              : function.bases.back();
  return fmt::format("{}{}{}", owner.text(), owner ? "." : "", plain_name(function));
}

}  // namespace nearmiss::fix
