#include "explain/proof.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "change/file_kinds.hpp"
#include "support/lists.hpp"
#include "support/unicode.hpp"

namespace nearmiss::explain {
namespace {

using change::Code;
using change::code_in;
using change::is_a_test_file;

bool is_in_python(const Failure& test) {
  return code_in(test.id.file) == Code::python ||
         (!test.frames.empty() && code_in(test.frames.front().file) == Code::python);
}

std::string complaint_about(Code code, const std::vector<std::string>& changed) {
  const std::string file = changed.empty() ? "the sources" : printable(changed.front());
  if (code == Code::python)
    return fmt::format("the command does not run the scratch copy's Python, such as {}", file);
  return fmt::format(
      "the command does not build {} in the scratch copy; make the build a part of it, as in "
      "`-- 'make && ./tests'`, in a folder of the checkout",
      file);
}

}  // namespace

std::vector<SpoiltState> spoilt_states(const Subject& subject, std::span<const Failure> tests,
                                       bool python_is_watched) {
  const Code own = std::ranges::any_of(tests, is_in_python) ? Code::python : Code::compiled;
  std::vector<SpoiltState> states;
  for (const Code code : {Code::compiled, Code::python}) {
    std::vector<std::string> changed;
    for (const change::Hunk& hunk : subject.change.hunks()) {
      if (code_in(hunk.file) == code) changed.push_back(hunk.file);
    }
    // Python may call compiled code, and seldom the other way round.
    if (code != own && (code == Code::python || changed.empty())) continue;
    std::vector<std::string> files = changed;
    std::ranges::copy_if(subject.copy.sources(), std::back_inserter(files),
                         [&](const std::string& it) { return code_in(it) == code; });
    // The tests may come from the copy, and the library from an installation.
    if (!std::ranges::all_of(changed, is_a_test_file) &&
        (code != Code::python || !python_is_watched))
      std::erase_if(files, is_a_test_file);
    prefer(changed, [](const std::string& it) { return !is_a_test_file(it); });
    change::Snapshot spoilt;
    for (const std::string& file : files)
      spoilt[file] = {file, change::FileVersion::Kind::plain, "#error spoilt\n) spoilt\n"};
    if (!spoilt.empty())
      states.push_back(
          {{std::move(spoilt), "with spoilt sources, to prove that the copy is what runs"},
           complaint_about(code, changed)});
  }
  return states;
}

bool needs_proof(const Experiment& experiment, const Outcome& on_the_base) {
  if (experiment.blame == Blame::base) return true;
  const auto is_in_a_test = [](const Culprit& it) { return it.places.front().is_in_a_test; };
  return experiment.blame == Blame::change &&
         (on_the_base.fails() ||
          (experiment.is_a_new_test && std::ranges::all_of(experiment.culprits, is_in_a_test)));
}

}  // namespace nearmiss::explain
