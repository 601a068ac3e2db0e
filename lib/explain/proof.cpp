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
using change::Rebuild;

/// It builds, and ends any program that is made of it. A build that merely fails would not show
/// which program the tests run.
constexpr std::string_view kTrap =
    "\n#ifndef NEARMISS_SPOILT\n#define NEARMISS_SPOILT\n"
    "__attribute__((constructor)) static void nearmiss_spoilt(void) { __builtin_trap(); }\n"
    "#endif\n";

class Proof {
 public:
  Proof(const ProofSetting& setting, std::span<const SoughtTest> tests)
      : setting_(setting), copy_(setting.subject.copy), tests_(tests), doubts_(tests.size()) {}

  std::vector<Doubt> run() && {
    const bool is_compiled = !setting_.tests_are_in_python;
    if (!is_compiled) spoil(Code::python);
    // Python may call compiled code, and seldom the other way round.
    for (const Code code : {Code::c_family, Code::other_compiled}) {
      if (!changed_files_of(code).empty()) spoil(code);
    }
    if (is_compiled && changed_files_of(Code::c_family).empty() &&
        changed_files_of(Code::other_compiled).empty())
      spoil(has_sources(Code::other_compiled) ? Code::other_compiled : Code::c_family);
    if (setting_.settings.rebuild == Rebuild::what_changed && has_unproven_failures())
      rebuild_the_base();
    if (setting_.python_is_watched && !setting_.settings.goes_past_misses) look_past_misses();
    return std::move(doubts_);
  }

 private:
  bool is_open(size_t test) const {
    return !doubts_[test].better_settings && doubts_[test].complaint.empty();
  }
  bool has_unproven_failures() const {
    for (size_t i = 0; i < tests_.size(); ++i) {
      if (is_open(i) && tests_[i].before.fails()) return true;
    }
    return false;
  }
  bool has_sources(Code code) const { return has_item(copy_.sources(), code, code_in); }
  std::vector<std::string> changed_files_of(Code code) const {
    std::vector<std::string> files = changed_;
    std::erase_if(files, [&](const std::string& it) { return code_in(it) != code; });
    return files;
  }

  /// The tests must notice when the copy's code is ruined.
  void spoil(Code code) {
    std::vector<std::string> changed = changed_files_of(code);
    std::vector<std::string> files = changed;
    std::ranges::copy_if(copy_.sources(), std::back_inserter(files),
                         [&](const std::string& it) { return code_in(it) == code; });
    const auto is_no_test = [](const std::string& it) { return !is_a_test_file(it); };
    // The tests may come from the copy, and the library from an installation.
    if ((changed.empty() || std::ranges::any_of(changed, is_no_test)) &&
        (code != Code::python || !setting_.python_is_watched))
      prefer(files, is_no_test);
    if (files.empty()) return;
    NamedState spoilt{.title = "with spoilt sources, to prove that the copy is what runs"};
    for (const std::string& name : files) {
      change::FileVersion file = copy_.version_in({}, name);
      if (file.kind == change::FileVersion::Kind::link) continue;
      file.content += code == Code::c_family ? kTrap : "\n) spoilt (\n";
      spoilt.files[name] = std::move(file);
    }
    prefer(changed, is_no_test);
    const Outcomes outcomes = setting_.run(spoilt, setting_.settings);
    for (size_t i = 0; i < tests_.size(); ++i) {
      const SoughtTest& test = tests_[i];
      if (are_alike(outcomes[test.number], test.after, false))
        doubts_[i].complaint =
            complaint_about(code, changed.empty() ? files.front() : changed.front());
    }
  }

  static std::string complaint_about(Code code, const std::string& file) {
    if (code == Code::python) {
      return fmt::format(
          "the command does not run the scratch copy's Python, such as {}; let it stay in its "
          "folder, and keep PYTHONPATH",
          printable(file));
    }
    return fmt::format(
        "the command does not build {} in the scratch copy, or runs another build; make the build "
        "a part of it, as in `-- 'make && ./tests'`, in a folder of the checkout",
        printable(file));
  }

  /// A makefile can lack a dependency, and a cache or a generated file can outlive its source.
  void rebuild_the_base() {
    if (!copy_.has_made_files()) return;
    if (compare_the_base(Rebuild::from_nothing, "on the base, built from nothing")) return;
    if (has_sources(Code::c_family) || has_sources(Code::other_compiled))
      compare_the_base(Rebuild::all_sources, "on the base, with all sources built again");
    const auto input = std::ranges::find_if(changed_, change::is_an_input_of_a_build);
    for (size_t i = 0; input != changed_.end() && i < tests_.size(); ++i) {
      if (!is_open(i) || !tests_[i].before.fails()) continue;
      doubts_[i].complaint = fmt::format(
          "{} has changed, and what was made of it may be stale in the scratch copy; give a "
          "command "
          "that builds from nothing",
          printable(*input));
    }
  }

  /// False if some test lacks a file to run in this way.
  bool compare_the_base(Rebuild rebuild, const char* title) {
    RunSettings settings = setting_.settings;
    settings.rebuild = rebuild;
    const Outcomes outcomes = setting_.run({setting_.subject.change.with({}), title}, settings);
    bool have_all_run = true;
    for (size_t i = 0; i < tests_.size(); ++i) {
      const SoughtTest& test = tests_[i];
      const Outcome& outcome = outcomes[test.number];
      if (!is_open(i) || !test.before.fails()) continue;
      if (says_nothing(outcome, test.before) || outcome.kind == Outcome::Kind::absent) {
        have_all_run = false;
      } else if (!are_alike(outcome, test.before, test.has_steady_figures)) {
        doubts_[i].better_settings = settings;
      }
    }
    return have_all_run;
  }

  /// The change may break an assertion after the one at which the base fails.
  void look_past_misses() {
    const auto may_hide_more = [&](size_t i) {
      const SoughtTest& test = tests_[i];
      return is_open(i) && !test.before.misses.empty() &&
             are_alike(test.before, test.after, test.has_steady_figures);
    };
    std::vector<size_t> hiding;
    for (size_t i = 0; i < tests_.size(); ++i) {
      if (may_hide_more(i)) hiding.push_back(i);
    }
    if (hiding.empty()) return;
    RunSettings settings = setting_.settings;
    settings.goes_past_misses = true;
    const Outcomes before =
        setting_.run({setting_.subject.change.with({}), "on the base, past the misses"}, settings);
    const Outcomes after = setting_.run({{}, "with the change, past the misses"}, settings);
    for (const size_t i : hiding) {
      const size_t test = tests_[i].number;
      if (before[test].fails() && after[test].fails() &&
          !are_alike(before[test], after[test], tests_[i].has_steady_figures))
        doubts_[i].better_settings = settings;
    }
  }

  const ProofSetting& setting_;
  change::ScratchCopy& copy_;
  std::span<const SoughtTest> tests_;
  std::vector<std::string> changed_ = setting_.subject.change.files();
  std::vector<Doubt> doubts_;
};

}  // namespace

bool needs_proof(const Experiment& experiment, const Outcome& on_the_base) {
  if (experiment.blame == Blame::base) return true;
  const auto is_in_a_test = [](const Culprit& it) { return it.places.front().is_in_a_test; };
  return experiment.blame == Blame::change &&
         (on_the_base.fails() ||
          (experiment.is_a_new_test && std::ranges::all_of(experiment.culprits, is_in_a_test)));
}

std::vector<Doubt> prove(const ProofSetting& setting, std::span<const SoughtTest> tests) {
  return Proof(setting, tests).run();
}

}  // namespace nearmiss::explain
