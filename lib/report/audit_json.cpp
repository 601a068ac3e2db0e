#include "report/audit.hpp"
#include "report/audit_wording.hpp"
#include "report/json_parts.hpp"

namespace nearmiss {
namespace {

void fill_audit_summary(JsonWriter& json, const AuditCounts& counts) {
  JsonObject object(json);
  object.add("headline", audit_headline(counts));
  object.add("assertions", counts.lines);
  for (size_t i = 0; i < counts.flaws.size(); ++i)
    object.add(EnumNames<Flaw>::kAll.at(i), counts.flaws.at(i));
  object.add("silenced", counts.silenced);
  object.add("not_measured", counts.not_measured);
  object.add("unseeded", counts.unseeded);
}

void fill_audited(JsonWriter& json, const AuditedAssertion& audited) {
  const Tolerance& tolerance = audited.first().tolerance;
  JsonObject object(json);
  fill_place(object.member("location"), audited.file, audited.location().line);
  object.add("finding", audited.flaw);
  object.add("reason", describe_flaw(audited));
  object.add("test", audited.worst.test->test);
  object.add("statement", audited.location().source);
  object.add("dtype", audited.first().dtype);
  fill_tolerance(object.member("tolerance"), tolerance);
  object.add("is_stated", audited.is_stated);
  object.add("allows", audited.allows);
  object.add("needs", audited.why_not_tightened == WhyNotTightened::not_measured
                          ? std::nullopt
                          : std::optional(audited.needs));
  object.add("is_relative", audited.is_relative);
  JsonWriter& safe = object.member("safe_tolerance");
  audited.tightened == tolerance ? safe.write_null() : fill_tolerance(safe, audited.tightened);
}

}  // namespace

void write_audit_json(const Audit& audit, const Sink& sink) {
  const Sink safe = without_workflow_commands(sink);
  safe("{\"audit_version\":1,\n\"summary\":" + json_of(counts_of(audit), fill_audit_summary));
  safe(",\n\"errors\":" + json_of(messages_of(audit.evidence->errors)));
  safe(",\n\"warnings\":" + json_of(audit.warnings) + ",\n\"assertions\":");
  write_json_list(
      audit.findings,
      [&](JsonWriter& json, size_t number) { fill_audited(json, audit.assertions[number]); }, safe);
  safe("}\n");
}

}  // namespace nearmiss
