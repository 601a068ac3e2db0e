#include "fix/change.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "facts/words.hpp"
#include "numeric/dtype_names.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

std::set<Dtype> dtypes_named_in(std::string_view text) {
  std::set<Dtype> dtypes;
  for (const std::string& word : words_of(text)) {
    if (const auto dtype = dtype_named(word)) dtypes.insert(*dtype);
  }
  return dtypes;
}

/// Whether the test runs its body for more than one dtype, by its source or by the log.
bool serves_several_dtypes(const Change& change) {
  static const Pattern kTakesType(R"((?i)\(.*\b\w*(?:dtype|type_?|precision)\b|TYPED_TEST)");
  static const Pattern kVariesType(
      R"(\bfor [\w, ]*(?:dtype|\bdt\b|_type\b)|\bself\.\w*dtype\b|\$\w+)");
  const Site& site = change.site;
  const Finding& first = *change.requests.front().finding;
  // Strings are masked in the code, and dtypes are often given as strings.
  const std::string_view head =
      std::string_view(site.file->text)
          .substr(site.file->offset_of(site.function.head), site.function.head.size());
  const TestId& name = first.failure->id;
  const bool is_parameter = kTakesType.occurs_in(one_line(site.function.head)) ||
                            !dtypes_named_in(name.parameters).empty() ||
                            !dtypes_named_in(first.failure->parameters).empty();
  const auto has_another_dtype = [&](const Request& request) {
    return request.finding->dtype != first.dtype;
  };
  return std::ranges::any_of(change.requests, has_another_dtype) ||
         kVariesType.occurs_in(site.function.body) ||
         (is_parameter && dtypes_named_in(head).size() != 1);
}

/// Changes the setter's figure where it is the last to apply, and else appends it.
std::vector<TextEdit> edit_setters(const Site& site, const Rewrite& rewrite,
                                   const Request& request) {
  const std::string setters = spell_knobs(rewrite);
  const std::string_view tolerance = site.call.arguments.back();
  const size_t start = site.file->offset_of(tolerance);
  const std::string name = std::string(before(setters, "(")) + "(";
  const size_t at = tolerance.rfind(name);
  if (at != kNotFound && setters.find(')') == setters.size() - 1) {
    const TextEdit in_place{at, tolerance.find(')', at) + 1 - at, setters};
    const auto result = [&](const std::string& source) {
      return rewrite.from.evaluate(source, request.comparison->rule,
                                   rewrite.dtype.value_or(Dtype::f32));
    };
    if (!contains(tolerance.substr(at, in_place.length), "\n") &&
        result(apply_edits(tolerance, {in_place})) == result(std::string(tolerance) + setters)) {
      return {{start + at, in_place.length, setters}};
    }
  }
  return {{start + tolerance.size(), 0, setters}};
}

/// A Python assertion that is called by its bare name needs its replacement imported.
MaybeError add_import(const Site& site, const Rewrite& rewrite, std::vector<TextEdit>& edits) {
  const std::string_view code = site.file->code;
  const size_t at = site.file->offset_of(site.call.name);
  const bool is_renamed = edits.front().offset == at;
  if (rewrite.to.language != Language::python || !is_renamed || (at > 0 && code[at - 1] == '.'))
    return {};
  const std::string name = edits.front().replacement;
  for (size_t use = find_word(code, name); use != kNotFound; use = find_word(code, name, use + 1)) {
    if (use == 0 || code[use - 1] != '.') return std::nullopt;
  }
  const size_t imported = find_word(code, site.call.name);
  const size_t statement = start_of_statement(code, imported);
  if (!code.substr(statement).starts_with("from numpy.testing import")) {
    return Error{fmt::format("it would need {}, which the file does not import", name)};
  }
  edits.push_back({imported, 0, name + ", "});
  return std::nullopt;
}

}  // namespace

Suggestion widest_of(const std::vector<Request>& requests) {
  Suggestion widest =
      *std::ranges::max_element(requests, {}, [](const Request& request) {
         return std::pair(request.suggestion->tolerance.atol, request.suggestion->tolerance.ulps);
       })->suggestion;
  for (const Request& request : requests) {
    widest.tolerance.rtol = std::max(widest.tolerance.rtol, request.suggestion->tolerance.rtol);
    widest.guarantee = std::max(widest.guarantee, request.suggestion->guarantee);
  }
  return widest;
}

Result<std::vector<TextEdit>> edits_for(const Change& change, const Rewrite& rewrite) {
  if (rewrite.from.evaluate) return edit_setters(change.site, rewrite, change.requests.front());
  if (serves_several_dtypes(change))
    return Error{"the assertion serves several dtypes, and would be loosened for all of them"};
  Result<std::vector<TextEdit>> edits =
      edit_call(change.site.file->code, change.site.call, rewrite);
  if (!edits) return edits;
  if (edits->empty()) return Error{"it has this tolerance already"};
  if (MaybeError error = add_import(change.site, rewrite, *edits)) return *error;
  return edits;
}

}  // namespace nearmiss
