// Logs as people save them: through a collector, a launcher, a web page or a terminal.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysed.hpp"
#include "input/lines_in.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

template <class Rewrite>
std::string each_line(std::string_view log, const Rewrite& rewrite) {
  std::string rewritten;
  size_t number = 0;
  for (const std::string_view line : split(trim_right(log), "\n"))
    rewritten.append(rewrite(line, ++number)) += '\n';
  return rewritten;
}

std::string folded(std::string_view log) {
  return each_line(log, [](std::string_view line, size_t) {
    std::string rows;
    for (; line.size() > 80; line.remove_prefix(80)) rows.append(line.substr(0, 80)) += '\n';
    return rows.append(line);
  });
}

TEST(LostColour, GoesWhateverStandsForTheEscapeByte) {
  const std::string log =
      "@[1;31mE   @[1mgap@[0m 1.5@[33me-3@[0m\n@[0;32m[  OK  ] @[mA.B\n"
      "[@[32m50%@[0m] @[01m@[Kdone@(B@[m\n";
  for (const char* mark : {"", " ", "\uFFFD", "\u241B"}) {
    EXPECT_THAT(lines_in(replace_all(log, "@", mark)),
                ElementsAre("E   gap 1.5e-3", "[  OK  ] A.B", "[50%] done"))
        << "as '" << mark << "'";
  }
}

TEST(LostColour, LeavesTextThatResemblesIt) {
  const std::string text = R"(a[0m] test_x[1m-f32] [mean of x[m + 1] [10min] '\x1b[31m')";
  EXPECT_THAT(lines_in(text + "\n"), ElementsAre(text));
  EXPECT_THAT(lines_in("[31m" + text + "[0m\n"), ElementsAre(text));
  EXPECT_THAT(lines_in("took [1m 30s]\n"), ElementsAre("took [1m 30s]"));
}

TEST(LostColour, MayStartLate) {
  const auto lines = lines_in(std::string(5000, '\n') + "[32mok[0m\nis [31mred[0m\n");
  EXPECT_THAT(std::vector(lines.end() - 2, lines.end()), ElementsAre("ok", "is red"));
}

TEST(JsonLines, GiveTheirText) {
  EXPECT_THAT(
      lines_in(R"({"log":"a \u003c 1.\u001b[0m5\r\n","stream":"stdout"}
{"log":"gap 0.0","stream":"stdout"}
{"log":"01\n","stream":"stdout"}
no record
{"Action":"run","Test":"TestA"}
{"Action":"output","Output":"  b\n"}
{"level":"info","message":"c\nd"}
{"msg":"e"}
{"other":1}
)"),
      ElementsAre("a < 1.5", "gap 0.001", "no record", "  b", "c", "d", "e", R"({"other":1})"));
  EXPECT_THAT(lines_in("{\"log\":\"a\"}\n{\"log\":\"\"}\n{\"log\":\"b\"}\n"),
              ElementsAre("a", "", "b"));
}

TEST(JsonLines, ADamagedOneIsNamedAndEndsItsNumber) {
  const std::string log =
      "{\"log\":\"test a ... FAILED\\n\"}\n{\"log\":\"gap 1.5\"}\n{\"log\":\"e-";
  EXPECT_THAT(lines_in(log), Contains("gap 1.5…"));
  EXPECT_THAT(analysed(log).warnings, Contains(HasSubstr("could not be read as JSON")));
}

TEST(Margins, ChangeNothing) {
  for (const char* name :
       {"logs/example.log", "logs/gtest.log", "logs/catch2.log", "written/burn.log"}) {
    const std::string log = fixture(name);
    const std::vector<std::string> plain = outcomes_in(log);
    for (const char* form :
         {"0: {1}", " 3: {1}", "[0] {1}", "[1,0]<stdout>:{1}", "[job-7@1,2]<stderr>: {1}",
          "{0:3}s {1}", "{0}\t{1}", "{0:6}\t{1}", "{0} {1}", "{0}: {1}", "{0:4} | {1}", "{0}{1}",
          "{0}\n{1}", "{0}\t2026-01-02T03:04:05.678Z\t{1}"}) {
      const auto add_margin = [&](std::string_view line, size_t number) {
        return fmt::format(fmt::runtime(form), number, line);
      };
      EXPECT_EQ(outcomes_in(each_line(log, add_margin)), plain) << name << " as " << form;
    }
  }
}

TEST(Margins, RanksThatWriteAtOnceAreReadApart) {
  const std::string log = fixture("logs/gtest.log");
  for (const char* form :
       {"[0] {0}\n[1] {0}", " 0: {0}\n11: {0}", "[1,0]<stdout>:{0}\n[1,1]<stdout>:{0}"}) {
    const auto twice = [&](std::string_view line, size_t) {
      return fmt::format(fmt::runtime(form), line);
    };
    EXPECT_EQ(outcomes_in(each_line(log, twice)), outcomes_in(log)) << form;
  }
}

TEST(Margins, AListKeepsItsNumbers) {
  EXPECT_THAT(lines_in("0 1.5\n1 2.5\n2 3.5\n3 4.5\n"), Contains("2 3.5"));
  EXPECT_THAT(lines_in("[0] 1.5\n[1] 2.5\n[2] 3.5\n"), Contains("[2] 3.5"));
}

constexpr std::string_view kAnnotation =
    "::error file=t/test_a.py,line=12::TestA.test_sum[f32]%0A%0Aassert 0.0011 < 0.001\n";

TEST(Annotations, AreUnescaped) {
  EXPECT_THAT(lines_in("::error title=A::a%0D%0A b 5%25%250A\n##[error]c%0Ad\n50%0A\n"),
              ElementsAre("a", " b 5%%0A", "c", "d", "50%0A"));
}

TEST(Annotations, NameTheirTest) {
  const Report report = analysed(kAnnotation);
  ASSERT_THAT(tests_in(report), ElementsAre("TestA.test_sum[f32]"));
  EXPECT_EQ(report.findings[0].observed.max_abs, 0.0011);
  EXPECT_EQ(report.findings[0].location->line, 12U);
  EXPECT_THAT(tests_in(analysed("##[error]test_sum[f32]\n\nassert 0.0011 < 0.001\n")),
              ElementsAre("test_sum[f32]"));
}

TEST(Annotations, AddNoFailureToTheRunnersReport) {
  const std::string start = "=== test session starts ===\n";
  const std::string rest =
      "=== FAILURES ===\n___ TestA.test_sum[f32] ___\nE   assert 0.0011 < 0.001\n\n"
      "t/test_a.py:12: AssertionError\n=== short test summary info ===\n"
      "FAILED t/test_a.py::TestA::test_sum[f32]\n=== 1 failed in 0.10s ===\n";
  for (const std::string& log : {fmt::format("{}{}{}", start, kAnnotation, rest),
                                 fmt::format("{}{}{}", start, rest, kAnnotation)}) {
    EXPECT_EQ(outcomes_in(log), outcomes_in(start + rest));
    EXPECT_EQ(analysed(log).findings.at(0).assessments.size(), 1U);
  }
  const std::string rerun =
      "t/test_a.py::TestA::test_sum[f32] RERUN [100%]\nt/test_a.py::TestA::test_sum[f32] PASSED "
      "[100%]\n"
      "=== 1 passed, 1 rerun in 0.10s ===\n";
  EXPECT_THAT(tests_in(analysed(fmt::format("{}{}{}", start, kAnnotation, rerun))),
              ElementsAre("t/test_a.py::TestA::test_sum[f32] (flaky)"));
}

TEST(WrappedLogs, AreRejoinedWithAWarning) {
  for (const char* name : {"logs/example.log", "logs/gtest.log", "written/burn.log"}) {
    const std::string log = fixture(name);
    EXPECT_EQ(outcomes_in(folded(log)), outcomes_in(log)) << name;
    EXPECT_THAT(analysed(folded(log)).warnings, Contains(HasSubstr("wrapped at 80 columns")));
  }
}

TEST(WrappedLogs, ANumberIsWholeWhereverItBreaks) {
  const std::string number = "1.25e-07";
  for (size_t left = 1; left < number.size(); ++left) {
    const std::string line = std::string(79 - left, 'x') + " " + number;
    EXPECT_THAT(lines_in(folded(line)), ElementsAre(line));
  }
}

TEST(WrappedLogs, ALineThatOnlyFillsTheWidthStays) {
  const std::string full(80, 'x');
  EXPECT_THAT(lines_in(full + "\nand more\n"), ElementsAre(full, "and more"));
  const std::string sentence = std::string(73, 'x') + ", where\n1.5 evaluates to 1.5\n";
  EXPECT_EQ(lines_in(sentence + sentence).size(), 4U);
}

TEST(CutLogs, MarkTheNumberThatTheyEndIn) {
  for (const std::string cut :
       {"gap 1", "gap 1.", "gap 1.5", "gap 1.5e", "gap 1.5e-", "gap 1.5e-0"})
    EXPECT_THAT(lines_in(cut), ElementsAre(cut + "…"));
  EXPECT_THAT(lines_in("gap 1.5e-\n"), ElementsAre("gap 1.5e-…"));
  EXPECT_THAT(lines_in("FAILED a.py::test_1"), ElementsAre("FAILED a.py::test_1"));
}

TEST(CutLogs, GiveNoSuspect) {
  const std::string log =
      "running 1 test\n---- t stdout ----\nthread 't' panicked at a.rs:1:1:\nTensors are not eq:\n"
      "  => Position 3: 0 != 2.5";
  for (const char* end : {"", "e", "e-", "e-\n", "\n"})
    EXPECT_NE(analysed(log + end).findings.at(0).judgement().verdict, Verdict::suspect) << end;
}

TEST(Unicode, WidthsAreATerminals) {
  EXPECT_EQ(display_width("e\u0301"), 1U);
  EXPECT_EQ(display_width("\u6F22\u2705"), 4U);
  EXPECT_EQ(fit_width("a\u6F22b", 2), "a");
}

TEST(Unicode, EachStrayByteIsReplaced) {
  EXPECT_EQ(printable("\u00E9\xE9\t\xED\xA0\x80\u202E\xF0\x9F"),
            "\u00E9\uFFFD \uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD");
}

}  // namespace
}  // namespace nearmiss
