#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/policy.hpp"
#include "model/report.hpp"
#include "pipeline/read/inputs.hpp"

/// Shorthands for going from a log's text to its report.
namespace nearmiss {

const Families& built_in_families();

/// The content of a file below testdata/.
std::string fixture(std::string_view path);

Evidence evidence_in(std::string_view log, const Input& input = {"ci.log"},
                     const Families& families = built_in_families());

Report analysed(std::string_view log, const std::string& platform = "", const Policy& policy = {});

/// As with `--only-platform-changed`.
Report analysed_on_a_new_platform(std::string_view log);

Report analysed_against(std::string_view baseline, std::string_view log);

/// Several logs together, each with its platform.
Report analysed_together(const std::vector<std::pair<std::string, std::string>>& logs);

/// The one finding whose test's name holds `part`; throws if there is not exactly one.
const Finding& finding_named(const Report& report, std::string_view part);

/// The failing tests' names, each followed by " in SUITE" and " (flaky)" where that applies.
std::vector<std::string> tests_in(const Report& report);

/// "unclear: beyond_precision no_tolerance"
std::string ruling_of(const Finding& finding);

/// A pytest log in which the test fails with this message.
std::string pytest_failure(std::string_view test, std::string_view message,
                           std::string_view source = "run()");

std::string json_of(const Report& report);

}  // namespace nearmiss
