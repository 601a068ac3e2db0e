#include "evidence/saved_report.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "evidence/migration.hpp"
#include "evidence/store.hpp"
#include "evidence/stored_fields.hpp"
#include "input/json_pieces.hpp"
#include "runners/dialect.hpp"
#include "support/kinds.hpp"
#include "support/limits.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

/// A report that is whole, and is not read all the same.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Three bytes of JSON can stand for a record of hundreds, so it is the records that are limited.
void charge(size_t& bytes, size_t more) {
  bytes += more;
  if (bytes > limits::kSavedEvidenceBytes) {
    throw Unreadable(fmt::format("more evidence than the limit of {} MiB for a JSON report",
                                 limits::kSavedEvidenceBytes / limits::kMiB));
  }
}

void require(bool holds, const Json& json, std::string_view wanted) {
  if (!holds)
    throw std::runtime_error(fmt::format("found {} where {} belongs", json.type_name(), wanted));
}

/// A report may come from a fork's job, so its text is cleaned as a log's is.
template <class T>
void decode(const Json& json, T& value, size_t& bytes) {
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
    charge(bytes, sizeof value + value.size());
  } else if constexpr (std::is_integral_v<T>) {
    require(!json.is_number_float(), json, "a whole number");
    value = json.get<T>();
  } else if constexpr (Optional<T>) {
    if (!json.is_null()) decode(json, value.emplace(typename T::value_type{}), bytes);
  } else if constexpr (std::same_as<T, std::vector<Argument>>) {
    require(json.is_object(), json, "an object");
    for (const auto& [name, text] : json.items())
      decode(text, value.emplace_back(Argument{printable(name)}).value, bytes);
  } else if constexpr (List<T>) {
    require(json.is_array(), json, "a list");
    charge(bytes, json.size() * sizeof(typename T::value_type));
    value.reserve(json.size());
    for (const Json& element : json) decode(element, value.emplace_back(), bytes);
  } else {
    require(json.is_object(), json, "an object");
    stored::fields(static_cast<T*>(nullptr), [&](const char* name, auto member) {
      if (const auto found = json.find(name); found != json.end())
        decode(*found, value.*member, bytes);
    });
    if constexpr (std::same_as<T, Culprit>)
      require(!value.places.empty(), json, "a culprit with a place");
  }
}

std::vector<uint64_t> decode_passes(const Json& json) {
  const auto& digits = json.get_ref<const std::string&>();
  require(digits.size() % stored::kHashDigits == 0, json, "a run of test hashes");
  std::vector<uint64_t> passes(digits.size() / stored::kHashDigits);
  for (size_t i = 0; i < passes.size(); ++i) {
    const char* start = digits.data() + i * stored::kHashDigits;
    require(std::from_chars(start, start + stored::kHashDigits, passes[i], 16).ptr ==
                start + stored::kHashDigits,
            json, "a run of test hashes");
  }
  std::ranges::sort(passes);
  return passes;
}

class EvidenceReader final : public JsonPieces {
 public:
  Handling choose(std::string_view path) override {
    if (path == "/schema_version") return Handling::take;
    if (!path.empty() && !consume(path, "/evidence")) return Handling::skip;
    consume(path, "/baseline");
    if (is_one_of(path, {"/runs/*", "/runs/*/failures/*", "/runs/*/recordings/*",
                         "/runs/*/recordings/*/tests/*"}))
      return Handling::take;
    return Handling::keep;
  }

  void take(std::string_view path, const Json& piece) override {
    if (path == "/schema_version") return take_version(piece);
    if (path.ends_with("/failures/*")) {
      charge(bytes_, sizeof(Failure));
      decode(piece, failures_.emplace_back(), bytes_);
      return apply_dialect(failures_.back());
    }
    if (path.ends_with("/tests/*")) {
      charge(bytes_, sizeof(RecordedTest));
      return decode(piece, tests_.emplace_back(), bytes_);
    }
    if (path.ends_with("/recordings/*")) {
      charge(bytes_, sizeof(Recording));
      decode(piece, recordings_.emplace_back(), bytes_);
      require(piece.at("tests").is_array(), piece.at("tests"), "a list");
      recordings_.back().tests = std::exchange(tests_, {});
      return;
    }
    Run& run =
        (contains(path, "baseline") ? evidence_.baseline.runs : evidence_.runs).emplace_back();
    decode(piece, run, bytes_);
    require(piece.at("failures").is_array(), piece.at("failures"), "a list");
    run.failures = std::exchange(failures_, {});
    run.recordings = std::exchange(recordings_, {});
    migrate(run);
    run.passes = decode_passes(piece.at("passes"));
    charge(bytes_, sizeof run + run.passes.size() * sizeof(uint64_t));
  }

  /// `rest` is the report without the pieces that were taken or skipped.
  Evidence finish(const Json& rest) {
    if (!has_version_) throw std::runtime_error("it has no schema_version");
    const Json& stored = rest.at("evidence");
    require(stored.at("runs").is_array(), stored.at("runs"), "a list");
    std::vector<std::string> errors;
    decode(stored.at("errors"), errors, bytes_);
    for (std::string& error : errors) evidence_.errors.push_back({std::move(error), true});
    if (const auto baseline = stored.find("baseline"); baseline != stored.end()) {
      require(baseline->at("runs").is_array(), baseline->at("runs"), "a list");
      decode(baseline->at("warnings"), evidence_.baseline.warnings, bytes_);
    }
    return std::move(evidence_);
  }

 private:
  void take_version(const Json& json) {
    require(json.is_number_unsigned(), json, "a version");
    const auto version = json.get<uint64_t>();
    has_version_ = true;
    if (version <= kSchemaVersion) return;
    throw Unreadable(fmt::format(
        "the report has schema version {}, and this nearmiss reads up to {}; use a newer one",
        version, kSchemaVersion));
  }

  Evidence evidence_;
  std::vector<Failure> failures_;  ///< Of the run that is being read.
  std::vector<Recording> recordings_;
  std::vector<RecordedTest> tests_;
  size_t bytes_ = 0;
  bool has_version_ = false;
};

}  // namespace

bool is_saved_report(std::string_view head) {
  consume(head, kByteOrderMark);
  head = trim_left(head);
  if (consume(head, "[")) head = trim_left(head);
  if (!head.starts_with('{')) return false;
  // One that is cut this short has room for no second name.
  constexpr std::string_view kStart = R"({"schema_version":1,"summary")";
  if (head.size() > 2 && kStart.starts_with(replace_all(head.substr(0, 64), "\n", ""))) return true;
  const bool is_json_lines =
      trim_right(before(head, "\n")).ends_with('}') && after(head, "\n").starts_with('{');
  if (is_json_lines && !contains(head, "\"headline\"")) return false;
  // Tools sort and add members, so it is known by any two of its names.
  constexpr auto kNames = std::to_array<std::string_view>(
      {"schema_version", "summary", "headline", "caveats", "clusters", "failures", "evidence",
       "compared_with", "other_records", "dtype_source", "runs_seen", "has_tests", "log_line"});
  return std::ranges::count_if(kNames, [&](std::string_view name) {
           return contains(head, fmt::format("\"{}\"", name));
         }) >= 2;
}

Result<Evidence> read_saved_report(ByteSource& json) {
  try {
    EvidenceReader reader;
    const Result<Json> rest = read_in_pieces(json, reader);
    if (!rest) return rest.error();
    return reader.finish(*rest);
  } catch (const Unreadable& error) {
    return Error{error.what()};
  } catch (const std::exception& error) {
    const std::string_view cause = error.what();
    return Error{"damaged JSON report: " +
                 printable(shorten(cause.starts_with('[') ? after(cause, "] ") : cause, 200))};
  }
}

}  // namespace nearmiss
