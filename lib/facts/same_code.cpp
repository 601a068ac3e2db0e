#include "facts/same_code.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "support/pattern.hpp"

namespace nearmiss {
namespace {

/// Those that the logs show.
std::set<std::string_view> commits_of(const std::vector<Run>& runs, const Facts& all) {
  std::set<std::string_view> commits;
  for (const Run& run : runs) commits.insert(all.conditions.at(&run).commit);
  commits.erase("");
  return commits;
}

/// The build folders of Debian, Fedora, openSUSE, Gentoo, Guix, FreeBSD and Alpine. Each has the
/// package's version in it, except where Debian's sbuild has hidden that.
bool is_a_packaged_release(std::string_view path) {
  static const Pattern kFolder(
      R"(/<<PKGBUILDDIR>>|(?:/build/reproducible-path|/builddir/build/BUILD|/abuild/rpmbuild/BUILD|)"
      R"(/var/tmp/portage/[^/]+|/wrkdirs/usr/ports/\S+/work[^/]*|/aports/\S+/src)/[^/]+-v?\d+\.\d[^/]*|)"
      R"(/tmp/guix-build-[^/]+-\d+\.\d[^/]*)");
  static const Pattern kSnapshot(R"((?i)[\d.+~^-](?:git|dev|pr\d|snapshot|nightly))");
  const Match folder = kFolder.find(path);
  return folder && !kSnapshot.occurs_in(folder[0]);
}

bool is_in_a_packaged_release(const FailureFacts& test) {
  const auto says_so = [](const PlatformClue& clue) {
    return clue.kind == ClueKind::packager && is_a_packaged_release(clue.text);
  };
  const Frame* frame = test.location;
  return std::ranges::any_of(test.run->clues, says_so) ||
         (frame != nullptr && frame->file.starts_with('/') && is_a_packaged_release(frame->file));
}

/// Random inputs move a bug's error too. So if it never passes, it must be near rounding's size.
bool differs_by_run(const FailureFacts& test) {
  constexpr double kClearSpread = 1.5;
  const Repeats& repeats = test.repeats;
  const auto is_small = [](const ComparisonFacts& it) {
    const Dtype dtype = it.measured.precision.dtype;
    // Half of its digits are right.
    return it.measured.error && it.measured.error->strict <= std::sqrt(epsilon(dtype));
  };
  return test.failure->flaky || repeats.total > repeats.failed ||
         (repeats.spread >= kClearSpread && std::ranges::all_of(test.comparisons, is_small));
}

}  // namespace

void find_same_code(Facts& all) {
  const std::set<std::string_view> commits = commits_of(all.evidence->runs, all);
  const bool is_one_commit = commits.size() <= 1;
  const bool baseline_has_it =
      commits.size() == 1 && commits == commits_of(all.evidence->baseline.runs, all);
  for (FailureFacts& test : all.failures) {
    if (!test.culprits().empty()) continue;
    // After a pass on this very platform, another platform says nothing of what has changed here.
    const bool passed_here = test.baseline_pass.has_value();
    if (test.run->only_platform_changed) {
      test.same_code = SameCode::user_says_so;
    } else if (passed_here && baseline_has_it) {
      test.same_code = SameCode::passed_at_this_commit;
    } else if (test.is_blamed_on(Blame::elsewhere) ||
               (!passed_here && is_one_commit && !test.passes_on().empty())) {
      test.same_code = SameCode::passes_elsewhere;
    } else if (!passed_here && is_one_commit && differs_by_run(test)) {
      test.same_code = SameCode::runs_differ;
    } else if (!passed_here && is_in_a_packaged_release(test)) {
      test.same_code = SameCode::packaged_release;
    }
  }
}

}  // namespace nearmiss
