#include "source/type_names.hpp"

#include "numeric/dtype_names.hpp"
#include "support/pattern.hpp"

namespace nearmiss::source {
namespace {

/// numpy's codes, in which `f8` has eight bytes.
std::string_view name_for_code(std::string_view code) {
  if (is_one_of(code, {"e", "f2"})) return "float16";
  if (is_one_of(code, {"f", "f4"})) return "float32";
  if (is_one_of(code, {"d", "f8"})) return "float64";
  if (is_one_of(code, {"F", "c8"})) return "complex64";
  if (is_one_of(code, {"D", "c16"})) return "complex128";
  return code;
}

}  // namespace

std::string type_named(std::string_view text, Language language) {
  static const Pattern kWrapped(
      R"(^(?:<class|[\w.]*dtype\()? *(['"])?[<=]?(?:\w+(?:\.|::))*([\w ]+)['"]?[>)]?$)");
  static const Pattern kInteger(
      R"(^(?:u?int(?:\d+|p|c|_)?(?:_t)?|[iu](?:8|16|32|64)|long|bool_?)$)");
  const Match match = kWrapped.find(text);
  const bool is_python = language == Language::python;
  std::string_view name = is_python && !match[1].empty() ? name_for_code(match[2]) : match[2];
  // Python's own numbers are doubles; torch's `float` is not.
  if (is_python && name == "float" && !contains(text, "torch")) name = "float64";
  if (is_python && is_one_of(name, {"complex", "cdouble"})) name = "complex128";
  if (name == "single") name = "float32";
  if (name == "csingle") name = "complex64";
  if (name == "long double") name = "longdouble";
  if (const std::optional<Dtype> dtype = dtype_named(name)) return std::string(name_of(*dtype));
  return std::string(kInteger.occurs_in(name) ? name : "");
}

std::string type_named(const Span& span) {
  constexpr size_t kMostTokens = 8;
  return span && span.size() <= kMostTokens ? type_named(span.text(), span.language()) : "";
}

std::set<std::string> float_types_among(std::set<std::string> types) {
  std::erase_if(types, [](const std::string& type) { return !from_name<Dtype>(type); });
  return types;
}

std::set<std::string> types_in(const Span& span) {
  std::set<std::string> types;
  for (size_t i = 0; i < span.size(); ++i) {
    // A lone letter is a type only where one is expected.
    const bool is_word =
        span.has(i, TokenKind::name) || (span.has(i, TokenKind::string) && span[i].size() > 4);
    if (!is_word || span[i + 1] == "(") continue;
    const bool is_torch = i >= 2 && span[i - 2] == "torch";
    types.insert(type_named(span.upto(i + 1).from(is_torch ? i - 2 : i)));
  }
  types.erase("");
  return types;
}

}  // namespace nearmiss::source
