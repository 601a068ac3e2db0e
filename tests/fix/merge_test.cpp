#include "fix/write/merge.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace nearmiss::fix {
namespace {

std::string merge_of(const std::string& before, const std::string& after, const std::string& text) {
  const auto result = merged({"a.py", before, after}, text);
  return result ? *result : "lost line " + std::to_string(result.error().front());
}

TEST(Merge, FindsItsLineAmongOthersThatAreTheSame) {
  const std::string before = "def a():\nsame\ndef b():\nsame\n";
  const std::string after = "def a():\nsame\ndef b():\nedited\n";
  EXPECT_EQ(merge_of(before, after, "def c():\nsame\n" + before), "def c():\nsame\n" + after);
  // Each of the two has something of its place now, and a guess could edit the wrong one.
  EXPECT_EQ(merge_of(before, after, "def b():\nsame\ndef a():\nsame\n"), "lost line 4");
  EXPECT_EQ(merge_of(before, after, "def a():\nsame\ndef b():\nmine\n"), "lost line 4");
}

TEST(Merge, AddsAndRemovesALineOnce) {
  const std::string without = "import a\ncode\n";
  const std::string with = "import a\nimport b\ncode\n";
  for (const std::string& text : {without, with}) {
    EXPECT_EQ(merge_of(without, with, text + "mine\n"), with + "mine\n");
    EXPECT_EQ(merge_of(with, without, text + "mine\n"), without + "mine\n");
  }
}

TEST(Merge, KeepsWhateverIsAddedElsewhere) {
  EXPECT_TRUE(rc::check([] {
    std::string before;
    std::string after;
    std::string saved;
    std::string wanted;
    for (int line = *rc::gen::inRange(1, 30); line > 0; --line) {
      const std::string own = "line " + std::to_string(line) + "\n";
      const std::string edited =
          line % 3 == 0 && *rc::gen::arbitrary<bool>() ? "edited " + own : own;
      const std::string added(*rc::gen::element<size_t>(0, 0, 1, 100), '\n');
      before += own;
      after += edited;
      saved += added + own;
      wanted += added + edited;
    }
    RC_ASSERT(merge_of(before, after, saved) == wanted);
    RC_ASSERT(merge_of(after, before, wanted) == saved);
  }));
}

}  // namespace
}  // namespace nearmiss::fix
