#include "fix/site.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "advice/suggest.hpp"
#include "facts/location.hpp"
#include "source/lexer.hpp"
#include "support/brackets.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kChanged =
    "the file has changed since the log was written, or this edit is made already";

/// Logs print tolerances with as few as three digits.
bool is_about(std::optional<double> logged, double written) {
  return !logged || std::abs(*logged - written) <= 0.006 * std::abs(written);
}

MaybeError check_knob(const Call& call, const Knob& knob, std::optional<double> logged) {
  if (!knob) return std::nullopt;
  const std::string_view given = knob_value(call, knob);
  if (given.empty()) {
    const auto is_logged = [&](double value) { return is_about(logged, value); };
    if (knob.defaults.empty() || std::ranges::any_of(knob.defaults, is_logged)) return std::nullopt;
    return Error{std::string(kChanged)};
  }
  const auto written = parse_number(given);
  if (!written) {
    return Error{is_identifier(after_last(after_last(given, "."), "::"))
                     ? "its tolerance is a name, which other assertions may share"
                     : "its tolerance is an expression"};
  }
  return is_about(logged, *written) ? std::nullopt : MaybeError(Error{std::string(kChanged)});
}

MaybeError check_tolerance(const Call& call, const Finding& finding, const Comparison& comparison,
                           const Syntax& syntax) {
  const Tolerance logged = as_written(comparison.tolerance, comparison);
  if (syntax.evaluate) {
    if (!finding.dtype)
      return Error{"the log does not give the dtype, so no setter can be limited to it"};
    const auto written = call.arguments.empty() ? std::nullopt
                                                : syntax.evaluate(call.arguments.back(),
                                                                  comparison.rule, *finding.dtype);
    if (!written)
      return Error{"its tolerance is a name or an expression, which other assertions may share"};
    if (is_about(logged.atol, written->atol.value_or(0)) &&
        is_about(logged.rtol, written->rtol.value_or(0)))
      return {};
    return Error{std::string(kChanged)};
  }
  if (logged.digits) {
    if (!knob_value(call, syntax.atol).empty()) return Error{std::string(kChanged)};
    return check_knob(call, syntax.digits, *logged.digits);
  }
  if (logged.ulps) return check_knob(call, syntax.ulps, logged.ulps);
  // Where one argument is either kind of limit, only the logged kind has a value to compare.
  if (MaybeError error = check_knob(call, syntax.rtol, logged.rtol)) return error;
  return check_knob(call, syntax.atol, logged.atol);
}

std::string without_layout(std::string_view code) {
  std::string text(code);
  std::erase_if(text, [](char c) { return is_space(c) || c == '_' || c == ','; });
  return text;
}

/// Whether the call has the operands that the log echoes. C++ echoes them with macros expanded, so
/// there one is enough.
bool has_logged_operands(const Call& call, const Comparison& comparison, const Syntax& syntax) {
  const std::string echo = mask_source(comparison.call, syntax.language);
  const std::vector<Call> logged = find_calls(echo, syntax);
  if (logged.empty() || syntax.evaluate) return true;
  return std::ranges::any_of(logged, [&](const Call& other) {
    const auto is_same = [&](size_t i) {
      if (i >= call.arguments.size() || i >= other.arguments.size())
        return i > 0 || call.arguments.size() == other.arguments.size();
      return contains(other.arguments[i], "=") ||
             without_layout(call.arguments[i]) == without_layout(other.arguments[i]);
    };
    return syntax.language == Language::cpp ? is_same(0) || is_same(1) : is_same(0) && is_same(1);
  });
}

bool spans_line(const SourceFile& file, size_t start, size_t end, uint64_t line) {
  return file.line_at(start) <= line && line <= file.line_at(end);
}

bool spans_line(const SourceFile& file, const Call& call, uint64_t line, Language language) {
  const size_t name = file.offset_of(call.name);
  const size_t close = closing_bracket(file.code, file.code.find('(', name));
  // Python reports the first line of a statement, which can be above the call.
  return spans_line(file, language == Language::python ? start_of_statement(file.code, name) : name,
                    close, line);
}

struct Definition {
  const SourceFile* file;
  TestFunction function;
};

/// The definitions of the test that hold the logged line.
std::vector<Definition> definitions_at(const std::vector<const SourceFile*>& files,
                                       std::string_view name, uint64_t line, Language language) {
  std::vector<Definition> found;
  for (const SourceFile* file : files) {
    for (const TestFunction& function : find_test_functions(file->code, name, language)) {
      const size_t start = file->offset_of(function.body);
      if (spans_line(*file, start, start + function.body.size(), line))
        found.push_back({file, function});
    }
  }
  return found;
}

/// For tests that a macro generates, the log has only the macro's call site.
std::vector<Definition> definitions_by_name(Checkout& checkout, const TestId& name) {
  std::vector<Definition> found;
  const std::string_view module = name.innermost_scope();
  for (const SourceFile* file : checkout.rust_files_with(name.function)) {
    if (!module.empty() && find_word(file->path, module) == kNotFound &&
        find_word(file->code, module) == kNotFound)
      continue;
    for (const TestFunction& function :
         find_test_functions(file->code, name.function, Language::rust)) {
      found.push_back({file, function});
    }
  }
  return found;
}

Result<Site> only_site(const Definition& test, std::vector<Call> calls, const Finding& finding,
                       const Comparison& comparison, const Syntax& syntax) {
  std::erase_if(calls,
                [&](const Call& call) { return !has_logged_operands(call, comparison, syntax); });
  if (calls.empty()) return Error{std::string(kChanged)};
  std::vector<Call> matching;
  MaybeError mismatch;
  for (const Call& call : calls) {
    MaybeError error = check_tolerance(call, finding, comparison, syntax);
    // A tolerance that cannot be read may be the logged one too.
    if (error && error->message != kChanged) return *error;
    if (!error) matching.push_back(call);
    if (error) mismatch = std::move(error);
  }
  if (matching.size() > 1)
    return Error{fmt::format("the log fits {} assertions in the test alike", matching.size())};
  if (matching.empty()) return mismatch.value_or(Error{});
  return Site{test.file, test.function, matching.front()};
}

}  // namespace

Result<Site> find_site(Checkout& checkout, const Finding& finding, const Comparison& comparison,
                       const Syntax& syntax) {
  const Frame* frame = own_frame(comparison.frames);
  const TestId& name = finding.failure->id;
  const bool is_rust = syntax.language == Language::rust;
  if (frame == nullptr && !is_rust) return Error{"the log does not say where the assertion is"};

  std::vector<const SourceFile*> files;
  std::vector<Definition> tests;
  if (frame != nullptr) {
    files = checkout.files_for(frame->file, syntax.language);
    tests =
        definitions_at(files, frame->function.starts_with("test") ? frame->function : name.function,
                       frame->line, syntax.language);
  }
  const bool has_line = !tests.empty();
  if (!has_line) {
    const auto asserts_there = [&](const SourceFile* file) {
      return std::ranges::any_of(find_calls(file->code, syntax), [&](const Call& call) {
        return spans_line(*file, call, frame->line, syntax.language);
      });
    };
    if (std::ranges::any_of(files, asserts_there))
      return Error{"the assertion is outside the test's body, so other tests may share it"};
    // A line in the test's own file that is not in the test has moved.
    const auto defines_test = [&](const SourceFile* file) {
      return !find_test_functions(file->code, name.function, syntax.language).empty();
    };
    if (is_rust && (!std::ranges::any_of(files, defines_test) || finding.location_is_shared))
      tests = definitions_by_name(checkout, name);
  }
  if (tests.empty())
    return Error{std::string(files.empty() ? "its file is not below the root" : kChanged)};
  if (tests.size() > 1)
    return Error{fmt::format("the path is ambiguous: both {} and {} fit", tests[0].file->path,
                             tests[1].file->path)};

  const Definition& test = tests.front();
  std::vector<Call> calls = find_calls(test.function.body, syntax);
  if (has_line) {
    std::erase_if(calls, [&](const Call& call) {
      return !spans_line(*test.file, call, frame->line, syntax.language);
    });
  }
  return only_site(test, std::move(calls), finding, comparison, syntax);
}

}  // namespace nearmiss
