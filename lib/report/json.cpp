#include "report/json.hpp"

#include <span>

#include "evidence/store.hpp"
#include "report/json_parts.hpp"
#include "report/loosened.hpp"
#include "report/wording.hpp"
#include "summary/counts.hpp"
#include "support/json_writer.hpp"

namespace nearmiss {
namespace {

std::optional<std::string_view> or_null(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

void fill_frame(JsonWriter& json, const Frame* frame) {
  frame == nullptr ? json.write_null() : fill_place(json, frame->file, frame->line);
}

void fill_observed(JsonWriter& json, const Observed& observed) {
  JsonObject object(json);
  object.add("max_abs", observed.max_abs);
  object.add("max_rel", observed.max_rel);
  object.add("ulps", observed.ulps);
  object.add("mismatched", observed.mismatched);
  object.add("total", observed.total);
}

void fill_suggestion(JsonWriter& json, const Suggestion* suggestion, const Finding& finding) {
  if (suggestion == nullptr) return json.write_null();
  JsonObject object(json);
  add_knobs(object, suggestion->tolerance);
  object.add("guarantee", suggestion->guarantee);
  object.add("needs_review", suggestion->needs_review);
  object.add("code", or_null(suggestion->code));
  object.add("change", suggestion->change);
  object.add("factor", suggestion->factor);
  object.add("headroom", suggestion->headroom);
  object.add("times_looser", suggestion->times_looser);
  object.add("only_on", finding.facts.fails_on());
  object.add("notes", suggestion->notes);
}

/// The released lists of dtypes and of their sources gain no values; `precision` has the new ones.
std::optional<Dtype> if_released(std::optional<Dtype> dtype) {
  return dtype == Dtype::f80 ? std::nullopt : dtype;
}

void fill_reason(JsonWriter& json, const Reason& reason) {
  JsonObject object(json);
  object.add("rule", reason.rule);
  object.add("measured", reason.measured);
  object.add("limit", reason.limit);
  object.add("assumptions", assumptions_of(reason));
}

void fill_movement(JsonWriter& json, const std::optional<Movement>& movement) {
  if (!movement) return json.write_null();
  JsonObject object(json);
  object.add("before", movement->before);
  object.add("noise", movement->noise);
  object.add("now", movement->now);
  object.add("times_noise",
             movement->noise ? std::optional(movement->times_noise()) : std::nullopt);
  object.add("is_relative", movement->is_relative);
  object.add("is_unseeded", movement->is_unseeded);
}

void fill_drift(JsonWriter& json, const Drift& drift) {
  JsonObject object(json);
  object.add("test", drift.test);
  fill_frame(object.member("location"), drift.location);
  fill_movement(object.member("movement"), drift.movement);
}

void fill_loosened(JsonWriter& json, const LoosenedVerdict& verdict) {
  const Loosened& loosened = *verdict.facts;
  JsonObject object(json);
  object.add("test", loosened.test);
  fill_frame(object.member("location"), loosened.location);
  object.add("tests", loosened.tests);
  fill_tolerance(object.member("before"), loosened.before);
  fill_tolerance(object.member("now"), loosened.now);
  object.add("times_looser", loosened.times);
  object.add("verdict",
             verdict.under_old ? std::optional(verdict.under_old->verdict) : std::nullopt);
  object.add("is_justified", verdict.is_justified);
  object.add("reason", describe_loosened(verdict));
  fill_movement(object.member("movement"), loosened.movement);
}

void fill_dropped(JsonWriter& json, const DroppedAssertion& dropped) {
  JsonObject object(json);
  object.add("test", dropped.test);
  fill_frame(object.member("location"), dropped.location);
  object.add("test_has_run", dropped.test_has_run);
}

void add_verdict(JsonObject& object, const Judgement& judgement, const Measurement* measured) {
  object.add("verdict", judgement.verdict);
  object.add("reasons", word_reasons(judgement));
  object.member("grounds").write_list(judgement.reasons, fill_reason);
  object.add("settled_by", judgement.settled_by);
  JsonWriter& measures = object.member("measures");
  if (measured == nullptr) return measures.write_null();
  const Precision& precision = measured->precision;
  JsonObject figures(measures);
  figures.add("precision", precision.dtype);
  figures.add("precision_source", precision.source ? name_of(*precision.source) : "assumed");
  figures.add("error", measured->error ? std::optional(measured->error->strict) : std::nullopt);
  figures.add("times_over", measured->over);
  if (measured->movement) fill_movement(figures.member("movement"), measured->movement);
}

void fill_assessment(JsonWriter& json, const Assessment& assessment, const Finding& finding) {
  const Comparison& comparison = *assessment.facts.comparison;
  JsonObject object(json);
  object.add("assertion", comparison.family);
  object.add("subtest", or_null(comparison.subtest));
  fill_frame(object.member("location"),
             comparison.frames.empty() ? nullptr : &comparison.frames.front());
  add_verdict(object, assessment.judgement, &assessment.facts.measured);
  fill_observed(object.member("observed"), assessment.facts.measured.observed);
  fill_tolerance(object.member("tolerance"), comparison.tolerance);
  fill_suggestion(object.member("suggestion"),
                  assessment.suggestion ? &*assessment.suggestion : nullptr, finding);
}

void add_judgement(JsonObject& object, const Finding& finding) {
  static const Comparison kNone;
  const std::span<const Assessment> assessments = finding.assessments;
  const Comparison& deciding = assessments.empty() ? kNone : *assessments.front().facts.comparison;
  add_verdict(object, finding.judgement(),
              assessments.empty() ? nullptr : &assessments.front().facts.measured);
  const std::string next_step = next_step_of(finding);
  object.add("next_step", or_null(next_step));
  object.add("tf32", finding.judgement().tf32);
  object.add("assertion", or_null(deciding.family));
  object.add("subtest", or_null(deciding.subtest));
  fill_observed(object.member("observed"), finding.observed);
  fill_tolerance(object.member("tolerance"), deciding.tolerance);
  fill_suggestion(object.member("suggestion"), finding.suggestion(), finding);
  object.member("other_assertions")
      .write_list(
          assessments.subspan(assessments.empty() ? 0 : 1),
          [&](JsonWriter& json, const Assessment& it) { fill_assessment(json, it, finding); });
}

void add_experiment(JsonObject& object, const Finding& finding) {
  const std::optional<Experiment>& experiment = finding.facts.failure->experiment;
  if (!experiment) return;
  object.add("blame", experiment->blame);
  object.member("culprits")
      .write_list(experiment->culprits, [](JsonWriter& json, const Culprit& culprit) {
        for (const ChangedLines& lines : culprit.places) {
          JsonObject place(json);
          place.add("file", lines.file);
          place.add("line", lines.line);
          place.add("end_line", lines.end_line);
          place.add("is_in_a_test", lines.is_in_a_test);
          place.add("commit", or_null(culprit.commit));
          place.add("times_noise", culprit.times_noise);
        }
      });
}

void fill_finding(JsonWriter& json, const Finding& finding, const Evidence& evidence) {
  const Failure& failure = *finding.facts.failure;
  JsonObject object(json);
  object.add("test", or_null(failure.test));
  object.add("suite", or_null(failure.suite));
  object.add("runner", or_null(failure.runner));
  object.add("outcome", failure.flaky ? "flaky" : "failed");
  object.add("crashed", failure.crashed);
  const bool has_released_source =
      if_released(finding.facts.dtype) && finding.facts.dtype_source < DtypeSource::configuration;
  object.add("dtype", if_released(finding.facts.dtype));
  object.add("dtype_source", has_released_source ? finding.facts.dtype_source : std::nullopt);
  object.add("op", or_null(finding.facts.op));
  object.add("op_source", finding.facts.op_source);
  object.add("platform", or_null(finding.facts.platform.label));
  object.add("os", or_null(finding.facts.platform.os));
  object.add("arch", or_null(finding.facts.platform.arch));
  object.add("accelerator", or_null(finding.facts.platform.accelerator));
  object.add("accelerator_is_a_guess", finding.facts.platform.accelerator_is_a_guess);
  add_judgement(object, finding);
  object.add("message", or_null(failure.message));
  fill_frame(object.member("location"), finding.location);
  fill_frame(object.member("helper"), finding.helper);
  fill_place(object.member("log"), failure.log.empty() ? finding.facts.run->source : failure.log,
             failure.log_line);
  object.add("job", or_null(finding.facts.run->job));
  object.add("run", finding.facts.run - evidence.runs.data());
  object.add("runs_seen", finding.facts.runs_seen);
  object.add("runs_failed", finding.facts.repeats.failed);
  object.add("runs_total", finding.facts.repeats.total);
  object.add("error_spread", finding.facts.repeats.spread);
  object.add("variation", finding.facts.repeats.variation);
  object.add("passes_on", finding.facts.passes_on());
  object.add("baseline", finding.facts.novelty);
  object.add("baseline_pass", finding.facts.baseline_pass);
  object.add("error_growth", finding.facts.error_growth);
  add_experiment(object, finding);
}

std::optional<uint64_t> if_known(uint64_t number) {
  return number == 0 ? std::nullopt : std::optional(number);
}

void fill_gap(JsonWriter& json, const Gap& gap) {
  JsonObject object(json);
  object.add("kind", gap.kind);
  object.add("line", if_known(gap.line));
  object.add("cause", or_null(gap.cause));
  object.add("last_lines", or_null(gap.last_lines));
}

void fill_run(JsonWriter& json, const Run& run) {
  const Origin& origin = run.origin;
  JsonObject object(json);
  object.add("source", run.source);
  object.member("other_records")
      .write_list(run.other_files,
                  [](JsonWriter& name, const OtherFile& record) { name.write(record.source); });
  object.add("job", or_null(run.job));
  object.add("commit", or_null(origin.commit));
  object.add("time", or_null(origin.time));
  object.add("attempt", if_known(origin.attempt));
  object.add("repository", or_null(origin.repository));
  object.add("branch", or_null(origin.branch));
  object.add("run_id", if_known(origin.run));
  object.add("complete", is_complete(run));
  object.member("gaps").write_list(run.gaps, fill_gap);
}

void fill_cluster(JsonWriter& json, const Cluster& cluster) {
  JsonObject object(json);
  object.add("dtype", if_released(cluster.dtype));
  object.add("op", or_null(cluster.op));
  object.add("platform", or_null(cluster.platform));
  object.add("verdict", cluster.verdict);
  object.add("message", or_null(cluster.message));
  object.add("count", cluster.findings.size());
  object.add("failures", cluster.findings);
}

void fill_gone(JsonWriter& json, const GoneFailure& failure) {
  JsonObject object(json);
  object.add("test", or_null(failure.test));
  object.add("suite", or_null(failure.suite));
  object.add("platform", or_null(failure.platform));
  object.add("passed", failure.passed);
}

void fill_summary(JsonWriter& json, const Report& report) {
  JsonObject object(json);
  object.add("headline", headline(report));
  object.add("has_tests", report.has_tests);
  for (const auto& [name, count] : counts_of(report)) object.add(name, count);
}

void fill_matrix(JsonWriter& list, const PlatformMatrix& matrix) {
  list.write_list(matrix.ops, [&](JsonWriter& json, const auto& op) {
    for (size_t i = 0; i < op.second.size(); ++i) {
      JsonObject cell(json);
      cell.add("op", or_null(op.first));
      cell.add("platform", matrix.platforms[i]);
      cell.add("failed", op.second[i].failed);
      cell.add("passed", op.second[i].passed);
    }
  });
}

}  // namespace

void write_json(const Report& report, const Sink& sink) {
  const Sink safe = without_workflow_commands(sink);
  const auto start_member = [&](const char* name) { safe(",\n" + json_of(name) + ":"); };
  const auto write_member = [&](const char* name, const std::string& value) {
    start_member(name);
    safe(value);
  };

  safe("{\"schema_version\":" + json_of(kSchemaVersion));
  write_member("summary", json_of(report, fill_summary));
  write_member("errors", json_of(messages_of(report.evidence->errors)));
  write_member("warnings", json_of(report.warnings));
  write_member("patterns", json_of(report.patterns));
  write_member("caveats", json_of(report.caveats));
  start_member("failures");
  write_json_list(
      report.findings,
      [&](JsonWriter& json, const Finding& finding) {
        fill_finding(json, finding, *report.evidence);
      },
      safe, [](const Finding& it) { return it.assessments.size(); });
  start_member("drifted");
  write_json_list(report.facts().drifted, fill_drift, safe);
  start_member("loosened");
  write_json_list(report.conclusions->loosened, fill_loosened, safe);
  start_member("dropped");
  write_json_list(report.facts().dropped, fill_dropped, safe);
  start_member("clusters");
  write_json_list(report.clusters, fill_cluster, safe);
  write_member("matrix", json_of(report.matrix, fill_matrix));
  start_member("gone");
  report.facts().gone ? write_json_list(*report.facts().gone, fill_gone, safe) : safe("null");
  start_member("runs");
  write_json_list(report.evidence->runs, fill_run, safe);
  start_member("compared_with");
  write_json_list(report.evidence->baseline.runs, fill_run, safe);
  start_member("evidence");
  write_evidence(*report.evidence, safe);
  safe("}\n");
}

}  // namespace nearmiss
