#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysed.hpp"
#include "input/lines_in.hpp"
#include "support/limits.hpp"

namespace nearmiss {
namespace {

using testing::ElementsAre;

TEST(Lines, EndAtEveryKindOfLineEnd) {
  EXPECT_THAT(lines_in("a\nb\r\nc\rd\r\r\ne"), ElementsAre("a", "b", "c", "d", "e"));
}

TEST(Lines, AreTheSameWhereverABlockEnds) {
  const std::string tail =
      "a\r\nb\r\r\n\x1B[31mc\x1B[0m\rd\n2026-01-02T03:04:05.123456Z 01O e\n"
      "2026-01-02T03:04:06.123456Z 01O+f\n";
  constexpr size_t kBlockBytes = size_t{64} * 1024;
  for (size_t shift = 0; shift <= tail.size(); ++shift) {
    const std::string filler(kBlockBytes - shift - 1, 'x');
    EXPECT_THAT(lines_in(fmt::format("{}\n{}", filler, tail)),
                ElementsAre(testing::SizeIs(filler.size()), "a", "b", "c", "d", "ef"));
  }
}

TEST(Lines, MoreOfThemThanABlockHoldsAllArrive) {
  EXPECT_EQ(lines_in(std::string(70'000, '\n') + "a").size(), 70'001U);
}

TEST(Lines, LoseTheirEscapeSequences) {
  EXPECT_THAT(lines_in("\x1B[1;31mred\x1B(B\x1B[m ^[[32mgreen^[[0m\n"
                       "\x1B_bk;t=1\alink \x1B]8;;http://x\x1B\\text\x1B]8;;\x1B\\\n"
                       "\x1B[8mha:AAAA==\x1B[0mnote\ngrep '^[a-z]'\n"),
              ElementsAre("red green", "link text", "note", "grep '^[a-z]'"));
}

TEST(Lines, KeepTextThatOnlyResemblesAPrefix) {
  for (const char* text :
       {"[ RUN      ] A.B", "[gw1] [ 50%] PASSED a.py::t", "   0: rust_begin_unwind", "[1. 2. 3.]",
        ">       assert a == b", "3 failed in 0.12s", "FAIL: test_x (a.B)", "ERROR: test_x (a.B)",
        ">>> f(1)", " [14]: 1.5 (ACTUAL)"}) {
    EXPECT_THAT(lines_in(std::string(text) + "\n"), ElementsAre(text));
  }
}

TEST(Lines, AStampIsPeeledWhateverFollowsIt) {
  EXPECT_THAT(lines_in("[12:00:01] ]\n2026-01-14T08:10:09.3621462Z a\tb\t2024-12-02T10:00:00Z\n"),
              ElementsAre("]", "a\tb\t2024-12-02T10:00:00Z"));
}

TEST(Lines, GitLabsPiecesAreJoined) {
  EXPECT_THAT(lines_in("2026-01-02T03:04:05.123456Z 01O test a::b ... \n"
                       "2026-01-02T03:04:06.123456Z 01O+FAILED\n"),
              ElementsAre("test a::b ... FAILED"));
}

TEST(Lines, AnEchoedScriptIsNotOutput) {
  const Report report =
      analysed("##[group]Run ./check\n\x1B[36;1mtest a::b ... FAILED\x1B[0m\n##[endgroup]\n");
  EXPECT_FALSE(report.has_tests);
}

TEST(Lines, AnOverlongOneIsCutAndReadingGoesOn) {
  const Report report =
      analysed(std::string(3 * limits::kLineBytes, 'x') + "\ntest a::b ... FAILED\n");
  EXPECT_THAT(tests_in(report), ElementsAre("a::b"));
  EXPECT_EQ(report.findings.at(0).facts.failure->log_line, 2U);
  EXPECT_THAT(report.warnings,
              testing::Contains(testing::HasSubstr("1 line longer than the limit")));
}

TEST(Lines, ANumberThatTheLogEndsInIsUnknown) {
  const std::string log =
      "Mismatched elements: 2 / 8 (25%)\nMax absolute difference: 0.001\nMax relative difference: "
      "0.06";
  EXPECT_EQ(analysed(log + "\n").findings.at(0).observed.max_rel, 0.06);
  EXPECT_EQ(analysed(log).findings.at(0).observed.max_rel, std::nullopt);
}

TEST(Lines, AMaskedNumberIsUnknown) {
  const Report report = analysed(
      "Tensor-likes are not close!\nGreatest absolute difference: 0.00***5 at index (2,) (up to "
      "***e-05 allowed)\n");
  EXPECT_EQ(report.findings.at(0).observed.max_abs, std::nullopt);
  EXPECT_EQ(report.findings.at(0).suggestion(), nullptr);
}

TEST(Prefixes, ChangeNothing) {
  for (const char* name :
       {"logs/example.log", "logs/gtest.log", "logs/unittest.log", "written/burn.log"}) {
    const std::string log = fixture(name);
    const std::vector<std::string> plain = outcomes_in(log);
    for (const char* prefix : {"2026-01-14T08:10:09.3621462Z ",
                               "\uFEFF2026-01-14T08:10:09.3621462Z ##[error]",
                               "build (linux)\tRun tests\t2026-01-14T08:10:09.3621462Z ",
                               "2026-01-02T03:04:05.123456Z 01O ",
                               "[2026-01-02T03:04:05.678Z] ",
                               "\x1B_bk;t=1767323045678\a",
                               "12: ",
                               "#12 3.456 ",
                               "python3.12-kernels> ",
                               "       > ",
                               "> ",
                               "> > ",
                               "    ",
                               "07:23:30 ",
                               "2021-11-08 19:44:39 ",
                               "[  123s] ",
                               "327s ",
                               "[15:21:23][Step 3/7] ",
                               "[00:29:26] :\t [Step 1/1] ",
                               "[rank0]: ",
                               "tests-1  | ",
                               "[ctest] ",
                               "INFO - ",
                               "13:34:29 #7 12.01 5: ",
                               "[2026-01-02T03:04:05.678Z] pkg> 3: "}) {
      const std::string wrapped =
          prefix + replace_all(trim_right(log), "\n", std::string("\n") + prefix) + "\n";
      EXPECT_EQ(outcomes_in(wrapped), plain) << name << " behind '" << prefix << "'";
    }
  }
}

TEST(Encodings, ChangeNothing) {
  const std::string log = fixture("logs/example.log");
  const std::vector<std::string> plain = outcomes_in(log);
  std::string little = "\xFF\xFE";
  std::string big;
  for (const char c : log) {
    little.append({c, '\0'});
    big.append({'\0', c});
  }
  EXPECT_EQ(outcomes_in(little), plain);
  EXPECT_EQ(outcomes_in(big), plain);
  EXPECT_EQ(outcomes_in(replace_all(log, " ", "\u00A0")), plain);
  EXPECT_EQ(outcomes_in(replace_all(log, "\n", "\r")), plain);
  EXPECT_EQ(outcomes_in(std::string("\xFF\xFE\0\x80\n", 5) + log), plain);
  EXPECT_EQ(outcomes_in("It fails for me:\n\n```text\n" + log + "```\n\nIs 0.001 too strict?\n"),
            plain);
}

}  // namespace
}  // namespace nearmiss
