#include "report/json.hpp"

#include <algorithm>
#include <span>

#include "evidence/store.hpp"
#include "report/digest.hpp"
#include "support/json.hpp"

namespace nearmiss {
namespace {

Json or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

template <class T>
Json or_null(const std::optional<T>& value) {
  if (!value) return {};
  if constexpr (std::is_enum_v<T>) {
    return name_of(*value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return json_number(*value);
  } else {
    return *value;
  }
}

Json to_json(const Frame* frame) {
  if (frame == nullptr) return {};
  return JsonObject(2)("file", frame->file)("line", frame->line).done();
}

Json to_json(const Observed& observed) {
  JsonObject object(5);
  object("max_abs", or_null(observed.max_abs))("max_rel", or_null(observed.max_rel));
  object("ulps", or_null(observed.ulps));
  object("mismatched", or_null(observed.mismatched))("total", or_null(observed.total));
  return object.done();
}

void add_tolerance(JsonObject& object, const Tolerance& tolerance) {
  object("atol", or_null(tolerance.atol))("rtol", or_null(tolerance.rtol));
  object("digits", or_null(tolerance.digits))("ulps", or_null(tolerance.ulps));
}

Json to_json(const Tolerance& tolerance) {
  JsonObject object(4);
  add_tolerance(object, tolerance);
  return object.done();
}

Json to_json(const std::optional<Suggestion>& suggestion) {
  if (!suggestion) return {};
  JsonObject object(13);
  add_tolerance(object, suggestion->tolerance);
  object("guarantee", name_of(suggestion->guarantee))("needs_review", suggestion->needs_review);
  object("code", or_null(suggestion->code))("change", suggestion->change);
  object("factor", or_null(suggestion->factor))("headroom", json_number(suggestion->headroom));
  object("times_looser", or_null(suggestion->times_looser));
  object("only_on", suggestion->only_on)("notes", suggestion->notes);
  return object.done();
}

Json other_assertions(const Finding& finding) {
  Json others = Json::array();
  for (size_t i = 1; i < finding.assessments.size(); ++i) {
    const Assessment& assessment = finding.assessments[i];
    const Comparison& comparison = *assessment.comparison;
    JsonObject object(7);
    object("assertion", comparison.family);
    object("location", to_json(comparison.frames.empty() ? nullptr : &comparison.frames.front()));
    object("verdict", name_of(assessment.judgement.verdict))("reasons",
                                                             assessment.judgement.reasons);
    object("observed", to_json(assessment.observed))("tolerance", to_json(comparison.tolerance));
    others.push_back(object("suggestion", to_json(assessment.suggestion)).done());
  }
  return others;
}

Json to_json(const Finding& finding) {
  const Failure& failure = *finding.failure;
  const Assessment* deciding = finding.assessments.empty() ? nullptr : finding.assessments.data();
  JsonObject object(32);
  object("test", or_null(failure.test))("suite", or_null(failure.suite))("runner",
                                                                         or_null(failure.runner));
  object("outcome", failure.flaky ? "flaky" : "failed")("crashed", failure.crashed);
  object("dtype", or_null(finding.dtype))("dtype_source", or_null(finding.dtype_source));
  object("op", or_null(finding.op))("op_source", or_null(finding.op_source));
  object("platform", or_null(finding.platform.label))("os", or_null(finding.platform.os));
  object("arch", or_null(finding.platform.arch))("accelerator",
                                                 or_null(finding.platform.accelerator));
  object("verdict", name_of(finding.judgement.verdict))("reasons", finding.judgement.reasons);
  object("next_step", or_null(finding.judgement.next_step))("tf32",
                                                            or_null(finding.judgement.tf32));
  object("assertion", deciding == nullptr ? Json() : Json(deciding->comparison->family));
  object("observed", to_json(finding.observed));
  object("tolerance", to_json(deciding == nullptr ? Tolerance{} : deciding->comparison->tolerance));
  object("suggestion", deciding == nullptr ? Json() : to_json(deciding->suggestion));
  object("other_assertions", other_assertions(finding))("message", or_null(failure.message));
  object("location", to_json(finding.location))("helper", to_json(finding.helper));
  const Frame log{failure.log.empty() ? finding.run->source : failure.log, failure.log_line};
  object("log", to_json(&log))("job", or_null(finding.run->job));
  object("runs_seen", finding.runs_seen)("passes_on", finding.passes_on);
  object("baseline", or_null(finding.novelty))("error_growth", or_null(finding.error_growth));
  return object.done();
}

Json to_json(const Cluster& cluster) {
  JsonObject object(7);
  object("dtype", or_null(cluster.dtype))("op", or_null(cluster.op))("platform",
                                                                     or_null(cluster.platform));
  object("verdict", or_null(cluster.verdict))("message", or_null(cluster.message));
  return object("count", cluster.findings.size())("failures", cluster.findings).done();
}

Json summary_of(const Report& report) {
  const auto count = [&](auto holds) { return std::ranges::count_if(report.findings, holds); };
  const auto flaky = count([](const Finding& finding) { return finding.failure->flaky; });
  Json summary{{"headline", headline(report)},
               {"has_tests", report.has_tests},
               {"passed", report.passed},
               {"failed", std::ssize(report.findings) - flaky},
               {"flaky", flaky}};
  for (const std::string_view verdict : Names<Verdict>::kAll) {
    summary[std::string(verdict)] = count([&](const Finding& finding) {
      return !finding.failure->flaky && name_of(finding.judgement.verdict) == verdict;
    });
  }
  return summary;
}

Json to_json(const PlatformMatrix& matrix) {
  Json cells = Json::array();
  for (const auto& [op, row] : matrix.ops) {
    for (size_t i = 0; i < row.size(); ++i) {
      JsonObject cell(4);
      cell("op", or_null(op))("platform", matrix.platforms[i]);
      cells.push_back(cell("failed", row[i].failed)("passed", row[i].passed).done());
    }
  }
  return cells;
}

Json to_json(const std::optional<std::vector<GoneFailure>>& gone) {
  if (!gone) return {};
  Json list = Json::array();
  for (const GoneFailure& failure : *gone) {
    JsonObject object(4);
    object("test", or_null(failure.test))("suite", or_null(failure.suite));
    list.push_back(object("platform", or_null(failure.platform))("passed", failure.passed).done());
  }
  return list;
}

template <class T>
void write_list(std::string_view name, const std::vector<T>& items, const Sink& sink) {
  sink(std::string(",\n\"").append(name).append("\":"));
  write_json_list(items, [](const T& item) { return to_json(item); }, sink);
}

}  // namespace

void write_json(const Report& report, const Sink& sink) {
  // GitHub's runner obeys `##[command]` anywhere in a printed line; the escape reads back the same.
  const Sink safe = [&](std::string_view piece) {
    if (contains(piece, "##[")) return sink(replace_all(piece, "##[", "#\\u0023["));
    sink(piece);
  };
  const auto write_member = [&](const char* name, const Json& value) {
    safe(",\n" + json_line(name) + ":" + json_line(value));
  };
  safe("{\"schema_version\":" + json_line(kSchemaVersion));
  write_member("summary", summary_of(report));
  write_member("errors", report.evidence->errors);
  write_member("warnings", report.warnings);
  write_member("patterns", report.patterns);
  write_member("caveats", report.caveats);
  write_list("failures", report.findings, safe);
  write_list("clusters", report.clusters, safe);
  write_member("matrix", to_json(report.matrix));
  write_member("gone", to_json(report.gone));
  safe(",\n\"evidence\":");
  write_evidence(*report.evidence, safe);
  safe("}\n");
}

}  // namespace nearmiss
