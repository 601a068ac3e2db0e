#include "config/config.hpp"

#include <gmock/gmock.h>

#include "analysed.hpp"
#include "made_logs.hpp"
#include "pipeline/triage.hpp"
#include "report/reasons.hpp"

namespace nearmiss {
namespace {

Report analysed_with(std::string_view toml, std::string_view log) {
  Result<Config> config = parse_config(toml, "policy.toml");
  if (!config) throw std::runtime_error(config.error().message);
  const Families families(std::move(config->families));
  return triage(evidence_in(log, {"big-box.log"}, families), families, config->policy);
}

TEST(Config, SetsTheMargin) {
  const Report report = analysed_with("margin = 4", fixture("written/burn.log"));
  EXPECT_EQ(finding_named(report, "sum_rule").suggestion()->tolerance.rtol, 1e-2);
}

TEST(Config, SuggestsNothingAboveACeiling) {
  const Report report = analysed_with("[ceilings]\nf16 = 3e-3", fixture("written/burn.log"));
  EXPECT_NE(finding_named(report, "sum_rule").suggestion(), nullptr);
  EXPECT_EQ(finding_named(report, "larger_rule").suggestion(), nullptr);
  EXPECT_THAT(word_reasons(finding_named(report, "larger_rule").judgement()).back(),
              testing::HasSubstr("ceiling for f16 is 3e-3"));
}

TEST(Config, SuggestsNothingLooserThanMaxLoosening) {
  const auto last_rule = [](const char* toml, double rtol) {
    const Report report =
        analysed_with(toml, torch_failure("test_x[float32]", 3e-6, 3e-6, 20, rtol, rtol / 1000));
    EXPECT_EQ(report.findings.at(0).suggestion() == nullptr,
              report.findings.at(0).judgement().reasons.size() > 1);
    return report.findings.at(0).judgement().reasons.back().rule;
  };
  EXPECT_EQ(last_rule("max_loosening = 5", 1e-6), Rule::precision);
  EXPECT_EQ(last_rule("max_loosening = 5", 1e-7), Rule::above_max_loosening);
  EXPECT_EQ(last_rule("max_loosening = 5", 0), Rule::above_max_loosening);
  EXPECT_EQ(last_rule("max_loosening = 100", 0), Rule::precision);
}

TEST(Config, DeclaresTheDtypeOfAProjectOrAPath) {
  const Report report = analysed_with(
      "dtype = 'f32'\n[dtypes]\n'./tests/half/' = 'f16'\n'tests/half/test_b*.py' = 'bfloat16'",
      "FAILED tests/test_a.py::test_plain\nFAILED src/tests/half/test_a.py::test_folder\n"
      "FAILED tests/half/test_b16.py::test_glob\nFAILED tests/halfway/test_a.py::test_beside\n"
      "FAILED tests/half/test_a.py::test_parameter[float64]\n");
  EXPECT_EQ(finding_named(report, "plain").facts.dtype, Dtype::f32);
  EXPECT_EQ(finding_named(report, "folder").facts.dtype, Dtype::f16);
  EXPECT_EQ(finding_named(report, "glob").facts.dtype, Dtype::bf16);
  EXPECT_EQ(finding_named(report, "beside").facts.dtype, Dtype::f32);
  EXPECT_EQ(finding_named(report, "parameter").facts.dtype, Dtype::f64);
}

TEST(Config, ADeclaredDtypeDecidesTheVerdict) {
  const std::string log = torch_failure("test_x", 4e-3, 4e-3, 20, 1e-5, 1e-5);
  EXPECT_EQ(analysed_with("", log).findings.at(0).judgement().verdict, Verdict::unclear);
  EXPECT_EQ(analysed_with("dtype = 'f16'", log).findings.at(0).judgement().verdict,
            Verdict::rounding);
}

TEST(Config, AliasesNameOpsDtypesAndPlatforms) {
  const Report report = analysed_with(
      "[aliases]\nop.fused_mlp = 'matmul'\ndtype.lowp = 'bf16'\nplatform.big-box = 'linux-h100'",
      "FAILED a.py::test_fused_mlp[lowp]\n");
  const Finding& finding = report.findings.at(0);
  EXPECT_EQ(finding.facts.op, "matmul");
  EXPECT_EQ(finding.facts.dtype, Dtype::bf16);
  EXPECT_EQ(finding.facts.platform.label, "linux-h100");
  EXPECT_EQ(finding.facts.platform.accelerator, "h100");
}

TEST(Config, TeachesAProjectsOwnAssertion) {
  const Report report = analysed_with(
      R"toml(
[[assertions]]
name = "drift"
pattern = 'drifted: (?P<actual>\S+) from (?P<expected>\S+) in (?P<dtype>\w+), budget (?P<rtol>\S+)'
scale = "larger"
shows_every_mismatch = true
code = "expect_no_drift(out, ref, budget=$rtol)"
)toml",
      pytest_failure("test_x", "DriftError: drifted: 2.50006 from 2.5 in float32, budget 1e-05"));
  const Finding& finding = report.findings.at(0);
  EXPECT_EQ(finding.facts.dtype, Dtype::f32);
  EXPECT_EQ(finding.suggestion()->code, "expect_no_drift(out, ref, budget=5e-5)");
  EXPECT_EQ(finding.suggestion()->guarantee, Guarantee::sufficient);
}

TEST(Config, AMistakeGivesFileLineAndCause) {
  for (const auto& [toml, message] : std::vector<std::pair<const char*, const char*>>{
           {"\nmargn = 2", "policy.toml:2: unknown key 'margn'"},
           {"margin = 0.5", "policy.toml:1: 'margin' must be a number of at least 1"},
           {"margin = '2'", "policy.toml:1: 'margin' must be a number"},
           {"margin = ", "policy.toml:1: "},
           {"[ceilings]\nf12 = 1", "policy.toml:2: 'f12' is not one of f64"},
           {"dtype = 'f12'", "policy.toml:1: 'f12' is not one of f64"},
           {"[dtypes]\ntest_a.py = 'f16'", "policy.toml:2: a path with a dot in it needs quotes"},
           {"max_loosening = 0", "policy.toml:1: 'max_loosening' must be a number of at least 1"},
           {"[aliases.ops]\na = 'b'", "policy.toml:1: unknown key 'ops'"},
           {"[[assertions]]\nname = 'a'", "policy.toml:1: an assertion needs"},
           {"[[assertions]]\nname = 'a'\npattern = '(?P<max_abs>'",
            "policy.toml:3: bad pattern: missing )"},
           {"[[assertions]]\nname = 'a'\npattern = '(?P<diff>.)'",
            "policy.toml:3: bad pattern: unknown group 'diff'"}}) {
    const Result<Config> config = parse_config(toml, "policy.toml");
    EXPECT_THAT(config ? "" : config.error().message, testing::StartsWith(message));
  }
}

}  // namespace
}  // namespace nearmiss
