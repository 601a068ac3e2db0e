#include <algorithm>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "analysed.hpp"
#include "evidence/merge.hpp"
#include "pipeline/triage.hpp"

namespace nearmiss {
namespace {

/// Two shards have the same file name, and some tests are in both.
const std::vector<Evidence>& shards() {
  static const std::vector<Evidence> kShards{
      evidence_in(fixture("logs/pytest-numpy.log"), {"test.log", "linux"}),
      evidence_in(fixture("logs/pytest-numpy-current.log"), {"test.log", "linux"}),
      evidence_in(fixture("logs/gtest.log"), {"cpp.log", "macos"}),
      evidence_in(fixture("written/burn.log"), {"rust.log"}),
      evidence_in("nothing here\n", {"empty.log"})};
  return kShards;
}

std::string report_on(Evidence evidence) {
  return json_of(triage(std::move(evidence), built_in_families(), {}));
}

TEST(Merge, OrderAndGroupingDoNotChangeTheReport) {
  const std::string expected = report_on(merge(shards()));
  EXPECT_TRUE(rc::check([&] {
    std::vector<Evidence> parts = shards();
    for (size_t i = 1; i < parts.size(); ++i)
      std::swap(parts[i], parts[*rc::gen::inRange<size_t>(0, i + 1)]);
    const auto middle = parts.begin() + *rc::gen::inRange<ptrdiff_t>(0, std::ssize(parts));
    RC_ASSERT(report_on(merge({merge({middle, parts.end()}), merge({parts.begin(), middle})})) ==
              expected);
  }));
}

TEST(Store, SavedReportsMergeLikeTheirLogs) {
  std::vector<Evidence> reloaded;
  for (const Evidence& shard : shards())
    reloaded.push_back(evidence_in(report_on(shard), {"shard.json"}));
  EXPECT_EQ(report_on(merge(reloaded)), report_on(merge(shards())));
}

TEST(Store, ANegativeZeroReadsTheSameAfterSaving) {
  const std::string json =
      report_on(evidence_in(pytest_failure("test_x", "assert -0.0 == 0.9 ± 9.0e-07")));
  EXPECT_EQ(report_on(evidence_in(json)), json);
}

TEST(Store, ARunThatIsGivenTwiceCountsOnce) {
  EXPECT_EQ(report_on(merge({shards()[2], shards()[2]})), report_on(shards()[2]));
}

TEST(Store, AReportOfTheFirstVersionOpensWhole) {
  const Report report = analysed(fixture("reports/version-1.json"));
  EXPECT_THAT(report.evidence->errors, testing::IsEmpty());
  EXPECT_EQ(report.findings.size(), 13U);
  EXPECT_EQ(finding_named(report, "sum_rule").suggestion()->code,
            ".set_half_precision_relative(2e-3)");
  const auto& run = *finding_named(report, "sum_rule").facts.run;
  EXPECT_THAT(run.passes, testing::ElementsAre(
                              test_hash("backend", "tests::tensor::f16_ty::tanh::tests::passes")));
}

TEST(Store, ADamagedOrNewerReportSaysSo) {
  using testing::ElementsAre;
  using testing::HasSubstr;
  const std::string json = report_on(shards()[2]);
  EXPECT_THAT(messages_of(evidence_in(json.substr(0, json.size() / 2)).errors),
              ElementsAre(HasSubstr("ci.log: damaged JSON report")));
  EXPECT_THAT(
      messages_of(evidence_in(replace_all(json, "\"lists_all\":true", "\"lists_all\":[]")).errors),
      ElementsAre(HasSubstr("damaged JSON report")));
  EXPECT_THAT(
      messages_of(
          evidence_in(replace_all(json, "\"schema_version\":1", "\"schema_version\":2")).errors),
      ElementsAre(HasSubstr("use a newer one")));
}

}  // namespace
}  // namespace nearmiss
