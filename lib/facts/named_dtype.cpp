#include "facts/named_dtype.hpp"

#include <ranges>

#include <fnmatch.h>

#include "assertions/values.hpp"
#include "facts/location.hpp"
#include "facts/words.hpp"
#include "numeric/dtype_names.hpp"

namespace nearmiss {
namespace {

using Words = std::vector<std::string>;

void keep_narrowest(std::optional<Dtype>& narrowest, std::optional<Dtype> next) {
  if (next && (!narrowest || epsilon(*next) > epsilon(*narrowest))) narrowest = next;
}

/// A word with its width in it: `fp16`, `f32x8`, `cudnnfp16`.
std::optional<Dtype> sized_word(std::string_view word) {
  if (word.find_first_of("0123456789") == kNotFound) return std::nullopt;
  if (const auto dtype = dtype_named(word.starts_with('f') ? before(word, "x") : word))
    return dtype;
  for (const std::string_view size : {"bf16", "fp16", "fp32", "fp64"}) {
    if (word.ends_with(size) || word.starts_with(size)) return dtype_named(size);
  }
  return std::nullopt;
}

/// "half", "double" and "float" are ordinary words too: double backward, round half even.
std::optional<Dtype> plain_word(const Words& words, size_t at, bool is_parameter) {
  const std::string_view word = words[at];
  const std::string_view next = at + 1 < words.size() ? words[at + 1] : std::string_view{};
  if (word == "double" && at > 0 && words[at - 1] == "long") return Dtype::f80;
  if (word == "single" && next == "precision") return Dtype::f32;
  if (word == "float" && !is_parameter && at > 0 && is_one_of(words[at - 1], {"to", "from"}))
    return {};
  if (starts_with_any(
          next, {"back", "grad", "free", "buffer", "even", "to", "up", "pixel", "normal", "cauchy",
                 "life", "plane", "space", "way", "well", "sided", "quant"})) {
    return std::nullopt;
  }
  return dtype_named(word);
}

std::optional<Dtype> dtype_in(std::string_view text, bool is_parameter, const Policy& policy) {
  const Words words = words_of(text);
  for (const auto& [phrase, dtype] : policy.dtype_aliases) {
    if (has_phrase(words, phrase)) return dtype;
  }
  std::optional<Dtype> found;
  for (const std::string& word : words) keep_narrowest(found, sized_word(word));
  if (found) return found;
  for (size_t i = 0; i < words.size(); ++i)
    keep_narrowest(found, plain_word(words, i, is_parameter));
  if (found && has_phrase(words, "complex") && !has_phrase(words, "non_complex")) {
    if (found == Dtype::f32) return Dtype::c64;
    if (found == Dtype::f64) return Dtype::c128;
  }
  return found;
}

std::optional<Dtype> dtype_in_name(const Failure& failure, const Policy& policy) {
  const TestId& name = failure.id;
  if (const auto dtype = dtype_in(name.function, false, policy)) return dtype;
  for (const std::string_view scope : std::views::reverse(name.scopes)) {
    if (scope == "float") continue;  // as opposed to int, not to double
    if (const auto dtype = dtype_in(scope, false, policy)) return dtype;
    // Paddle keeps bf16 in uint16 arrays.
    const Words words = words_of(scope);
    if (has_phrase(words, "uint16") && has_phrase(words, "op")) return Dtype::bf16;
  }
  return dtype_in(failure.suite, false, policy);
}

std::optional<Dtype> dtype_in_arguments(const Failure& failure, const Policy& policy) {
  std::optional<Dtype> in_parameters;
  for (const Argument& argument : failure.arguments) {
    if (!contains(argument.name, "type") && !is_one_of(argument.name, {"dt", "precision"}))
      continue;
    auto dtype = dtype_in(argument.value, true, policy);
    // Python's own numbers are doubles.
    if (argument.value == "<class 'float'>") dtype = Dtype::f64;
    if (argument.value == "<class 'complex'>") dtype = Dtype::c128;
    if (argument.name == "dtype" && dtype) return dtype;
    keep_narrowest(in_parameters, dtype);
  }
  return in_parameters;
}

std::optional<Dtype> dtype_in_tensors(const Failure& failure) {
  for (const Argument& argument : failure.arguments) {
    if (const auto dtype = stated_dtype(argument.value)) return dtype;
  }
  return std::nullopt;
}

/// The longest path that holds the test's file wins. CI machines put folders in front of it.
std::optional<Dtype> declared_dtype(const Failure& failure, const Policy& policy) {
  std::optional<Dtype> dtype = policy.dtype;
  if (policy.dtype_by_path.empty()) return dtype;
  const Frame* frame = own_frame(failure.frames);
  const std::string& file =
      failure.id.file.empty() && frame != nullptr ? frame->file : failure.id.file;
  const std::string enclosed = "/" + replace_all(file, "\\", "/") + "/";
  size_t longest = 0;
  for (const auto& [path, declared] : policy.dtype_by_path) {
    if (path.size() <= longest || fnmatch(("*/" + path + "/*").c_str(), enclosed.c_str(), 0) != 0)
      continue;
    longest = path.size();
    dtype = declared;
  }
  return dtype;
}

}  // namespace

NamedDtypes named_dtypes(const Failure& failure, const Policy& policy) {
  NamedDtypes named;
  const auto learn = [&](std::optional<Dtype> dtype, DtypeSource source) {
    if (dtype) named.of_test = {*dtype, source};
    return dtype.has_value();
  };
  const bool is_parameter = learn(dtype_in_arguments(failure, policy), DtypeSource::arguments) ||
                            learn(dtype_in(failure.parameters, true, policy), DtypeSource::name) ||
                            learn(dtype_in(failure.id.parameters, true, policy), DtypeSource::name);
  // A body that runs for several dtypes cannot have one declared for it.
  if (is_parameter) return named;
  named.declared = declared_dtype(failure, policy);
  if (!learn(dtype_in_tensors(failure), DtypeSource::arguments) &&
      !learn(dtype_in_name(failure, policy), DtypeSource::name)) {
    named.of_file = dtype_in(file_name(failure.id.file), false, policy);
  }
  return named;
}

}  // namespace nearmiss
