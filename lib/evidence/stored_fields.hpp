#pragma once

#include <concepts>
#include <cstddef>

#include "model/evidence.hpp"

/// Each record's stored names, listed once for both directions. `field` gets a name and a member.
namespace nearmiss::stored {

/// A run's passes are one string, with this many hex digits for each.
inline constexpr size_t kHashDigits = 16;

template <class T, class Self>
concept Is = std::same_as<T, Self>;

void fields(Is<Printed> auto*, const auto& field) {
  field("value", &Printed::value);
  field("slack", &Printed::slack);
}

void fields(Is<Pair> auto*, const auto& field) {
  field("actual", &Pair::actual);
  field("expected", &Pair::expected);
  field("slack", &Pair::slack);
  field("allowed", &Pair::allowed);
  field("is_complex", &Pair::is_complex);
}

void fields(Is<PassRule> auto*, const auto& field) {
  field("combine", &PassRule::combine);
  field("scale", &PassRule::scale);
  field("strict", &PassRule::strict);
  field("in_double", &PassRule::in_double);
  field("digit_factor", &PassRule::digit_factor);
}

void fields(Is<Tolerance> auto*, const auto& field) {
  field("atol", &Tolerance::atol);
  field("rtol", &Tolerance::rtol);
  field("digits", &Tolerance::digits);
  field("ulps", &Tolerance::ulps);
}

void fields(Is<Frame> auto*, const auto& field) {
  field("file", &Frame::file);
  field("line", &Frame::line);
  field("function", &Frame::function);
  field("source", &Frame::source);
}

void fields(Is<Comparison> auto*, const auto& field) {
  field("family", &Comparison::family);
  field("rule", &Comparison::rule);
  field("metric", &Comparison::metric);
  field("is_mean", &Comparison::is_mean);
  field("tolerance", &Comparison::tolerance);
  field("tolerance_expression", &Comparison::tolerance_expression);
  field("tolerance_multiplier", &Comparison::tolerance_multiplier);
  field("max_abs", &Comparison::max_abs);
  field("max_rel", &Comparison::max_rel);
  field("max_ulps", &Comparison::max_ulps);
  field("maxima_coincide", &Comparison::maxima_coincide);
  field("rel_is_partial", &Comparison::rel_is_partial);
  field("mismatched", &Comparison::mismatched);
  field("total", &Comparison::total);
  field("mismatched_share", &Comparison::mismatched_share);
  field("mismatches", &Comparison::mismatches);
  field("aggregates", &Comparison::aggregates);
  field("lists_all", &Comparison::lists_all);
  field("hides_more", &Comparison::hides_more);
  field("samples", &Comparison::samples);
  field("magnitudes", &Comparison::magnitudes);
  field("non_finite", &Comparison::non_finite);
  field("integers", &Comparison::integers);
  field("dtype", &Comparison::dtype);
  field("dtype_source", &Comparison::dtype_source);
  field("op", &Comparison::op);
  field("subtest", &Comparison::subtest);
  field("call", &Comparison::call);
  field("frames", &Comparison::frames);
}

void fields(Is<ChangedLines> auto*, const auto& field) {
  field("file", &ChangedLines::file);
  field("line", &ChangedLines::line);
  field("end_line", &ChangedLines::end_line);
  field("diff", &ChangedLines::diff);
  field("is_in_a_test", &ChangedLines::is_in_a_test);
}

void fields(Is<Culprit> auto*, const auto& field) {
  field("places", &Culprit::places);
  field("commit", &Culprit::commit);
  field("times_noise", &Culprit::times_noise);
  field("own_verdict", &Culprit::own_verdict);
  field("only_moves", &Culprit::only_moves);
}

void fields(Is<Experiment> auto*, const auto& field) {
  field("blame", &Experiment::blame);
  field("culprits", &Experiment::culprits);
  field("is_a_new_test", &Experiment::is_a_new_test);
}

void fields(Is<Failure> auto*, const auto& field) {
  field("test", &Failure::test);
  field("alias", &Failure::alias);
  field("suite", &Failure::suite);
  field("runner", &Failure::runner);
  field("flaky", &Failure::flaky);
  field("crashed", &Failure::crashed);
  field("passed_in_baseline", &Failure::passed_in_baseline);
  field("attempts", &Failure::attempts);
  field("log_line", &Failure::log_line);
  field("log", &Failure::log);
  field("parameters", &Failure::parameters);
  field("arguments", &Failure::arguments);
  field("message", &Failure::message);
  field("frames", &Failure::frames);
  field("comparisons", &Failure::comparisons);
  field("other_failure", &Failure::other_failure);
  field("experiment", &Failure::experiment);
}

void fields(Is<PlatformClue> auto*, const auto& field) {
  field("kind", &PlatformClue::kind);
  field("text", &PlatformClue::text);
}

void fields(Is<Origin> auto*, const auto& field) {
  field("commit", &Origin::commit);
  field("time", &Origin::time);
  field("attempt", &Origin::attempt);
  field("repository", &Origin::repository);
  field("branch", &Origin::branch);
  field("run", &Origin::run);
  field("conclusion", &Origin::conclusion);
  field("tested_commit", &Origin::tested_commit);
}

void fields(Is<Fingerprint> auto*, const auto& field) {
  field("text", &Fingerprint::text);
  field("times", &Fingerprint::times);
}

void fields(Is<OtherFile> auto*, const auto& field) {
  field("source", &OtherFile::source);
  field("text", &OtherFile::text);
  field("tests", &OtherFile::tests);
  field("is_junit", &OtherFile::is_junit);
}

void fields(Is<TestCommand> auto*, const auto& field) {
  field("text", &TestCommand::text);
  field("has_failures", &TestCommand::has_failures);
  field("hides_passes", &TestCommand::hides_passes);
}

void fields(Is<Gap> auto*, const auto& field) {
  field("kind", &Gap::kind);
  field("line", &Gap::line);
  field("log", &Gap::log);
  field("cause", &Gap::cause);
  field("last_lines", &Gap::last_lines);
  field("runner", &Gap::runner);
  field("counted", &Gap::counted);
  field("shown", &Gap::shown);
}

void fields(Is<Margin> auto*, const auto& field) {
  field("size", &Margin::size);
  field("error", &Margin::error);
  field("relative", &Margin::relative);
  field("over", &Margin::over);
  field("total", &Margin::total);
  field("content", &Margin::content);
  field("tolerance", &Margin::tolerance);
  field("band", &Margin::band);
  field("checksum", &Margin::checksum);
  field("noise", &Margin::noise);
  field("relative_noise", &Margin::relative_noise);
  field("over_noise", &Margin::over_noise);
  field("largest_move", &Margin::largest_move);
  field("is_all_noise", &Margin::is_all_noise);
  field("is_unseeded", &Margin::is_unseeded);
}

void fields(Is<RecordedAssertion> auto*, const auto& field) {
  field("family", &RecordedAssertion::family);
  field("frames", &RecordedAssertion::frames);
  field("dtype", &RecordedAssertion::dtype);
  field("rule", &RecordedAssertion::rule);
  field("tolerance", &RecordedAssertion::tolerance);
  field("is_out_of_reach", &RecordedAssertion::is_out_of_reach);
  field("margins", &RecordedAssertion::margins);
  field("misses", &RecordedAssertion::misses);
}

void fields(Is<RecordedTest> auto*, const auto& field) {
  field("test", &RecordedTest::test);
  field("error", &RecordedTest::error);
  field("shaken", &RecordedTest::shaken);
  field("assertions", &RecordedTest::assertions);
  field("unmeasured", &RecordedTest::unmeasured);
}

/// "tests" are written apart.
void fields(Is<Recording> auto*, const auto& field) {
  field("recorder", &Recording::recorder);
  field("probe", &Recording::probe);
  field("program", &Recording::program);
  field("is_whole", &Recording::is_whole);
  field("has_noise", &Recording::has_noise);
  field("goes_past_misses", &Recording::goes_past_misses);
  field("has_no_log", &Recording::has_no_log);
  field("faults", &Recording::faults);
  field("first_fault", &Recording::first_fault);
  field("skipped_cases", &Recording::skipped_cases);
  field("deselected", &Recording::deselected);
}

/// "passes", "failures" and "recordings" are written apart.
void fields(Is<Run> auto*, const auto& field) {
  field("source", &Run::source);
  field("job", &Run::job);
  field("label", &Run::label);
  field("dtype", &Run::dtype);
  field("only_platform_changed", &Run::only_platform_changed);
  field("clues", &Run::clues);
  field("has_tests", &Run::has_tests);
  field("passed", &Run::passed);
  field("passed_siblings", &Run::passed_siblings);
  field("gaps", &Run::gaps);
  field("warnings", &Run::warnings);
  field("origin", &Run::origin);
  field("imprint", &Run::fingerprint);
  field("is_junit", &Run::is_junit);
  field("other_records", &Run::other_files);
  field("commands", &Run::commands);
  field("was_compared", &Run::has_baseline);
}

template <class T>
concept Record = requires(T* type) { fields(type, [](const char*, auto) {}); };

}  // namespace nearmiss::stored
