#include "facts/named_dtype.hpp"

#include <ranges>

#include <fnmatch.h>

#include "assertions/values.hpp"
#include "evidence/arguments.hpp"
#include "facts/location.hpp"
#include "numeric/dtype_names.hpp"
#include "support/words.hpp"

namespace nearmiss {
namespace {

using Words = std::vector<std::string>;

using Named = std::optional<NamedDtype>;

void include(Named& named, std::optional<Dtype> dtype) {
  if (!dtype) return;
  if (!named) named = {*dtype};
  if (epsilon(*dtype) > epsilon(named->narrowest)) named->narrowest = *dtype;
  if (epsilon(*dtype) < epsilon(named->finest)) named->finest = *dtype;
}

Named from(DtypeSource source, Named named) {
  if (named) named->source = source;
  return named;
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

std::optional<Dtype> plain_word(const Words& words, size_t at) {
  const std::string_view word = words[at];
  const std::string_view next = at + 1 < words.size() ? words[at + 1] : std::string_view{};
  if (word == "double" && at > 0 && words[at - 1] == "long") return Dtype::f80;
  if (word == "single" && next == "precision") return Dtype::f32;
  return dtype_named(word);
}

Named dtype_in(std::string_view text, bool is_parameter, const Policy& policy) {
  const Words words = words_of(text);
  for (const auto& [phrase, dtype] : policy.dtype_aliases) {
    if (has_phrase(words, phrase)) return NamedDtype{dtype};
  }
  Named found;
  for (const std::string& word : words) include(found, sized_word(word));
  if (found) return found;
  for (size_t i = 0; i < words.size(); ++i) include(found, plain_word(words, i));
  if (!found) return found;
  if (has_phrase(words, "complex") && !has_phrase(words, "non_complex")) {
    if (found->narrowest == Dtype::f32) found = {Dtype::c64};
    if (found->narrowest == Dtype::f64) found = {Dtype::c128};
  }
  // Double backward, round half even.
  const auto is_everyday = [](const std::string& word) {
    return is_one_of(word, {"half", "double", "float"});
  };
  found->is_everyday_word = !is_parameter && std::ranges::any_of(words, is_everyday) &&
                            !has_phrase(words, "precision") && found->narrowest != Dtype::f80;
  return found;
}

Named dtype_in_name(const Failure& failure, const Policy& policy) {
  // An everyday word gives way to any other name.
  Named guess;
  const auto is_firm = [&](const Named& named) {
    if (!guess) guess = named;
    return named && !named->is_everyday_word;
  };
  if (const Named named = dtype_in(failure.id.function, false, policy); is_firm(named))
    return named;
  for (const std::string_view scope : std::views::reverse(failure.id.scopes)) {
    if (scope == "float") continue;  // as opposed to int, not to double
    if (const Named named = dtype_in(scope, false, policy); is_firm(named)) return named;
    // Paddle keeps bf16 in uint16 arrays.
    const Words words = words_of(scope);
    if (has_phrase(words, "uint16") && has_phrase(words, "op")) return NamedDtype{Dtype::bf16};
  }
  const Named named = dtype_in(failure.suite, false, policy);
  return is_firm(named) ? named : guess;
}

Named dtype_in_arguments(const Failure& failure, const Policy& policy) {
  Named all;
  for (const Argument& argument : failure.arguments) {
    if (!may_name_a_dtype(argument)) continue;
    Named named = dtype_in(argument.value, true, policy);
    // Python's own numbers are doubles.
    if (argument.value == "<class 'float'>") named = {Dtype::f64};
    if (argument.value == "<class 'complex'>") named = {Dtype::c128};
    if (!named) continue;
    if (argument.name == "dtype") return named;
    include(all, named->narrowest);
  }
  return all;
}

Named dtype_in_tensors(const Failure& failure) {
  Named all;
  for (const Argument& argument : failure.arguments) include(all, stated_dtype(argument.value));
  return all;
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

NamedDtypes named_dtypes(const Failure& failure, std::string_view subtest, const Run& run,
                         const Policy& policy) {
  Named parameter = dtype_in(subtest, true, policy);
  if (!parameter) parameter = from(DtypeSource::arguments, dtype_in_arguments(failure, policy));
  if (!parameter && subtest.empty()) parameter = dtype_in(failure.parameters, true, policy);
  if (!parameter) parameter = dtype_in(failure.id.parameters, true, policy);
  // A parameter can be a "half" step too, unless its value is shown to be a dtype.
  if (parameter && parameter->source != DtypeSource::arguments && failure.parameters.empty() &&
      parameter->narrowest == Dtype::f16 && !contains(failure.id.parameters, "torch."))
    parameter = dtype_in(subtest.empty() ? failure.id.parameters : subtest, false, policy);
  NamedDtypes named{.of_test = parameter, .is_parameter = parameter.has_value()};
  if (run.dtype) {
    named.declared = from(DtypeSource::option, NamedDtype{*run.dtype});
  } else if (const auto dtype = declared_dtype(failure, policy)) {
    named.declared = from(DtypeSource::configuration, NamedDtype{*dtype});
  }
  if (!named.of_test) named.of_test = from(DtypeSource::arguments, dtype_in_tensors(failure));
  if (!named.of_test) named.of_test = dtype_in_name(failure, policy);
  if (!named.of_test || named.of_test->is_everyday_word)
    named.of_file = dtype_in(file_name(failure.id.file), false, policy);
  return named;
}

}  // namespace nearmiss
