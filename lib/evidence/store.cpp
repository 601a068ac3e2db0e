#include "evidence/store.hpp"

#include <algorithm>
#include <charconv>
#include <concepts>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "runners/dialect.hpp"
#include "support/json.hpp"
#include "support/json_limits.hpp"
#include "support/limits.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

// Each record's stored names, listed once for both directions. `field` gets a name and a member.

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
  field("lists_all", &Comparison::lists_all);
  field("hides_more", &Comparison::hides_more);
  field("samples", &Comparison::samples);
  field("non_finite", &Comparison::non_finite);
  field("integers", &Comparison::integers);
  field("dtype", &Comparison::dtype);
  field("dtype_source", &Comparison::dtype_source);
  field("op", &Comparison::op);
  field("call", &Comparison::call);
  field("frames", &Comparison::frames);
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
}

void fields(Is<Imprint> auto*, const auto& field) {
  field("text", &Imprint::text);
  field("times", &Imprint::times);
}

void fields(Is<OtherRecord> auto*, const auto& field) {
  field("source", &OtherRecord::source);
  field("text", &OtherRecord::text);
  field("tests", &OtherRecord::tests);
  field("is_junit", &OtherRecord::is_junit);
}

void fields(Is<TestCommand> auto*, const auto& field) {
  field("text", &TestCommand::text);
  field("passed", &TestCommand::passed);
  field("has_failures", &TestCommand::has_failures);
  field("hides_passes", &TestCommand::hides_passes);
}

/// "passes" and "failures" are written apart.
void fields(Is<Run> auto*, const auto& field) {
  field("source", &Run::source);
  field("job", &Run::job);
  field("label", &Run::label);
  field("clues", &Run::clues);
  field("has_tests", &Run::has_tests);
  field("passed", &Run::passed);
  field("passed_siblings", &Run::passed_siblings);
  field("warnings", &Run::warnings);
  field("origin", &Run::origin);
  field("imprint", &Run::imprint);
  field("is_junit", &Run::is_junit);
  field("other_records", &Run::other_records);
  field("commands", &Run::commands);
  field("was_compared", &Run::was_compared);
}

template <class T>
concept Record = requires(T* type) { fields(type, [](const char*, auto) {}); };

/// Members that hold their default are left out.
template <class T>
void encode(Json& json, const T& value) {
  if constexpr (Optional<T>) {
    value ? encode(json, *value) : void(json = nullptr);
  } else if constexpr (std::same_as<T, std::vector<Argument>>) {
    JsonObject by_name(json);
    for (const Argument& argument : value) by_name.add(argument.name, argument.value);
  } else if constexpr (List<T>) {
    fill_list(json, value, encode<typename T::value_type>);
  } else if constexpr (Record<T>) {
    static const T kDefault{};
    JsonObject record(json);
    fields(static_cast<T*>(nullptr), [&](std::string_view name, auto member) {
      if (value.*member != kDefault.*member) encode(record.member(name), value.*member);
    });
  } else {
    fill_plain(json, value);
  }
}

void require(bool holds, const Json& json, std::string_view wanted) {
  if (!holds)
    throw std::runtime_error(fmt::format("found {} where {} belongs", json.type_name(), wanted));
}

/// A report may come from a fork's job, so its text is cleaned as a log's is.
template <class T>
void decode(const Json& json, T& value) {
  if constexpr (std::same_as<T, double>) {
    const auto number =
        json.is_string() ? parse_number(json.get<std::string>()) : json.get<double>();
    require(number.has_value(), json, "a number");
    value = number.value_or(0);
  } else if constexpr (std::is_enum_v<T>) {
    const auto known = from_name<T>(json.get<std::string>());
    require(known.has_value(), json, "a known name");
    value = known.value_or(T{});
  } else if constexpr (std::same_as<T, std::string>) {
    value = printable(json.get<std::string>());
  } else if constexpr (std::is_integral_v<T>) {
    require(!json.is_number_float(), json, "a whole number");
    value = json.get<T>();
  } else if constexpr (Optional<T>) {
    if (!json.is_null()) decode(json, value.emplace(typename T::value_type{}));
  } else if constexpr (std::same_as<T, std::vector<Argument>>) {
    require(json.is_object(), json, "an object");
    for (const auto& [name, text] : json.items())
      decode(text, value.emplace_back(Argument{printable(name)}).value);
  } else if constexpr (List<T>) {
    require(json.is_array(), json, "a list");
    for (const Json& element : json) decode(element, value.emplace_back());
  } else {
    require(json.is_object(), json, "an object");
    fields(static_cast<T*>(nullptr), [&](const char* name, auto member) {
      if (const auto found = json.find(name); found != json.end()) decode(*found, value.*member);
    });
  }
}

constexpr size_t kHashDigits = 16;

/// One string of hex digits, in pieces, as there can be millions.
void write_passes(const std::vector<uint64_t>& passes, const Sink& sink) {
  std::string digits = "\"";
  for (const uint64_t pass : passes) {
    digits += fmt::format("{:016x}", pass);
    if (digits.size() > limits::kMiB) sink(std::exchange(digits, {}));
  }
  sink(digits + "\"");
}

std::vector<uint64_t> decode_passes(const Json& json) {
  const auto& digits = json.get_ref<const std::string&>();
  require(digits.size() % kHashDigits == 0, json, "a run of test hashes");
  std::vector<uint64_t> passes(digits.size() / kHashDigits);
  for (size_t i = 0; i < passes.size(); ++i) {
    const char* start = digits.data() + i * kHashDigits;
    require(std::from_chars(start, start + kHashDigits, passes[i], 16).ptr == start + kHashDigits,
            json, "a run of test hashes");
  }
  std::ranges::sort(passes);
  return passes;
}

std::vector<Run> decode_runs(const Json& stored) {
  std::vector<Run> runs;
  for (const Json& json : stored) {
    Run& run = runs.emplace_back();
    decode(json, run);
    decode(json.at("failures"), run.failures);
    for (Failure& failure : run.failures) apply_dialect(failure);
    run.passes = decode_passes(json.at("passes"));
  }
  return runs;
}

Result<Evidence> decode_report(const Json& report) {
  const int version = report.at("schema_version").get<int>();
  if (version > kSchemaVersion) {
    return Error{
        fmt::format("the report has schema version {}, and this nearmiss reads up to {}; "
                    "use a newer one",
                    version, kSchemaVersion)};
  }
  const Json& stored = report.at("evidence");
  Evidence evidence;
  decode(stored.at("errors"), evidence.errors);
  evidence.runs = decode_runs(stored.at("runs"));
  if (const auto baseline = stored.find("baseline"); baseline != stored.end()) {
    decode(baseline->at("warnings"), evidence.baseline.warnings);
    evidence.baseline.runs = decode_runs(baseline->at("runs"));
  }
  return evidence;
}

void write_runs(const std::vector<Run>& runs, const Sink& sink) {
  sink(",\"runs\":[");
  for (const Run& run : runs) {
    Json head;
    encode(head, run);
    std::string open = json_line(head);
    open.back() = ',';
    sink(&run == runs.data() ? "\n" : ",\n");
    sink(head.empty() ? "{" : open);
    sink("\"passes\":");
    write_passes(run.passes, sink);
    sink(",\"failures\":");
    write_json_list(run.failures, encode<Failure>, sink);
    sink("}");
  }
  sink("]");
}

}  // namespace

void write_evidence(const Evidence& evidence, const Sink& sink) {
  sink("{\"errors\":" + json_line(evidence.errors));
  write_runs(evidence.runs, sink);
  if (const Baseline& baseline = evidence.baseline;
      !baseline.runs.empty() || !baseline.warnings.empty()) {
    sink(",\n\"baseline\":{\"warnings\":" + json_line(baseline.warnings));
    write_runs(baseline.runs, sink);
    sink("}");
  }
  sink("}");
}

bool is_saved_report(std::string_view head) {
  consume(head, kByteOrderMark);
  head = trim_left(head);
  if (!consume(head, "{")) return false;
  // A tool that sorts keys moves the version to the end, and the caveats to the front.
  head = trim_left(head);
  if (head.starts_with("\"caveats\"")) return contains(head, "\"clusters\"");
  return head.starts_with("\"schema_version\"") &&
         contains_any(head, {"\"summary\"", "\"caveats\"", "\"failures\""});
}

Result<Evidence> read_saved_report(std::string_view json) {
  if (MaybeError refusal = check_json_limits(json)) return *refusal;
  try {
    return decode_report(Json::parse(json));
  } catch (const std::exception& error) {
    const std::string_view cause = error.what();
    return Error{"damaged JSON report: " +
                 printable(shorten(cause.starts_with('[') ? after(cause, "] ") : cause, 200))};
  }
}

}  // namespace nearmiss
