#include "facts/op.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "evidence/arguments.hpp"
#include "numeric/dtype_names.hpp"
#include "support/pattern.hpp"
#include "support/words.hpp"

namespace nearmiss {
namespace {

using Words = std::vector<std::string>;
using WordSet = std::unordered_set<std::string_view>;

WordSet set_of(std::string_view words) {
  const std::vector<std::string_view> list = split(words, " ");
  return {list.begin(), list.end()};
}

/// The field's names for ops, spelled without separators and without a count of dimensions.
const std::unordered_map<std::string_view, OpKind>& vocabulary() {
  static const auto kOps = [] {
    std::unordered_map<std::string_view, OpKind> ops;
    const auto add = [&](OpKind kind, std::string_view names) {
      for (const std::string_view name : split(names, " ")) ops.emplace(name, kind);
    };
    add(OpKind::matmul,
        "matmul mulmat mm bmm addmm baddbmm addbmm gemm sgemm gemv dot tensordot einsum linear "
        "dense conv convolution deconv convtranspose rnn lstm gru attention attn sdpa mha mlp "
        "moe transformer");
    add(OpKind::accumulating,
        "sum nansum cumsum cumprod prod mean average var variance std reduce softmax logsoftmax "
        "logsumexp norm layernorm batchnorm groupnorm instancenorm rmsnorm pool avgpool maxpool "
        "fft rfft ifft stft dct svd qr cholesky eig eigh eigvals lu solve lstsq inv inverse "
        "pinv det logdet expm crossentropy loss interpolate upsample resize gridsample "
        "scatteradd embedding cov corrcoef cdist convolve integrate unfold fold scan rope axpy "
        "axpby");
    add(OpKind::elementwise,
        "add sub mul div divide multiply subtract pow sqrt rsqrt cbrt exp exp2 expm1 log log2 "
        "log10 log1p sin cos tan sinh cosh tanh asin acos atan atan2 asinh acosh atanh erf erfc "
        "erfinv gamma lgamma digamma sigmoid relu gelu silu elu selu mish softplus remainder "
        "fmod reciprocal ceil floor round rint trunc clamp hypot lerp argmax argmin");
    return ops;
  }();
  return kOps;
}

bool qualifies_from_left(std::string_view word) {
  static const WordSet kWords = set_of(
      "adaptive avg max min log elementwise depthwise batch layer group instance rms leaky hard "
      "linalg reduce nearest upsample binary masked floor true");
  return kWords.contains(word);
}

bool is_dimension(std::string_view word) {
  return word.size() == 2 && is_digit(word[0]) && word[1] == 'd';
}

std::string_view without_dimension(std::string_view word) {
  const bool has_one = word.size() > 2 && is_dimension(word.substr(word.size() - 2));
  return has_one ? word.substr(0, word.size() - 2) : word;
}

/// Words that say how something is tested, or where, and not what.
bool is_generic(std::string_view word) {
  static const WordSet kWords = set_of(
      "test tests testing case should support supports accuracy correctness check output "
      "outputs result results forward backward fwd bwd grad ad op ops module main unit basic "
      "simple sanity cpu gpu cuda rocm xpu mps tpu metal nn functional kernel kernels ty lib "
      "src mod py rs cc cpp dtype shape with works");
  return kWords.contains(word) || is_all_digits(word) || dtype_named(word);
}

std::string joined(const Words& words, size_t from, size_t to) {
  return join(
      {words.begin() + static_cast<ptrdiff_t>(from), words.begin() + static_cast<ptrdiff_t>(to)},
      "_");
}

/// The longest name of an op that starts at this word, and where it ends: `log_sum_exp`,
/// `layer_norm`, `exp`.
std::pair<const OpKind*, size_t> longest_name_at(const Words& words, size_t at) {
  std::pair<const OpKind*, size_t> longest{nullptr, at + 1};
  std::string name;
  for (size_t last = at; last < std::min(at + 3, words.size()); ++last) {
    const auto known = vocabulary().find(without_dimension(name += words[last]));
    if (known != vocabulary().end()) longest = {&known->second, last + 1};
  }
  return longest;
}

/// The known op that can round most, with the words that qualify it: `adaptive_avg_pool2d`.
std::optional<InferredOp> known_op(Words words) {
  std::optional<InferredOp> best;
  for (size_t at = 0; at < words.size(); ++at) {
    auto [known, end] = longest_name_at(words, at);
    if (known == nullptr && is_digit(words[at].back())) {
      // absl numbers the cases of a test: `testSum0`.
      words[at].erase(words[at].find_last_not_of("0123456789") + 1);
      if (const auto bare = vocabulary().find(words[at]); bare != vocabulary().end())
        known = &bare->second;
    }
    if (known == nullptr) continue;
    size_t start = at;
    while (start > 0 && qualifies_from_left(words[start - 1])) --start;
    while (end < words.size() && (is_dimension(words[end]) || words[end].starts_with("transpose")))
      ++end;
    // Linear interpolation is no matrix product.
    const bool is_adjective = words[start] == "upsample";
    const OpKind kind = is_adjective ? OpKind::accumulating : *known;
    if (!best || kind > best->kind ||
        (kind == best->kind && start < at && best->name == words[start])) {
      best = {joined(words, start, end), OpSource::test, kind};
    }
    at = end - 1;
  }
  if (best) best->name = replace_all(best->name, "mat_mul", "matmul");
  return best;
}

/// What is left of a name between its generic words.
std::string subject_of(const Words& words) {
  constexpr size_t kLongestSubject = 5;
  size_t start = 0;
  while (start < words.size() && is_generic(words[start])) ++start;
  size_t end = start;
  while (end < words.size() && end - start < kLongestSubject && !is_generic(words[end])) ++end;
  return joined(words, start, end);
}

/// PyTorch generates `test_<template>_<op>_<device>_<dtype>`, and both middle parts have
/// underscores.
std::string_view without_template(std::string_view function) {
  static const std::vector<std::string_view> kTemplates = split(
      "noncontiguous_samples variant_consistency_eager variant_consistency_jit compare_cpu "
      "comprehensive quick python_ref_torch_fallback python_ref numpy_ref output_match "
      "output_grad_match reference_numerics_normal reference_numerics_small "
      "reference_numerics_large reference_numerics_extremal reference_numerics fn_gradgrad "
      "fn_grad fn_fwgrad_bwgrad forward_mode_AD vmap_exhaustive vmapvjp vjpvjp jvpvjp conj_view "
      "neg_view complex_half_reference_testing out_warning",
      " ");
  for (const std::string_view name : kTemplates) {
    std::string_view rest = function;
    if (consume(rest, "test_") && consume(rest, name) && consume(rest, "_")) return rest;
  }
  return function;
}

struct PossibleOp {
  Words words;
  OpSource source;
};

/// The names that may hold the op, the likeliest first.
std::vector<PossibleOp> candidates_of(const Failure& failure, const TestId& name) {
  std::vector<PossibleOp> candidates;
  const auto add = [&](std::string_view text, OpSource source) {
    candidates.push_back({words_of(text), source});
  };
  for (const Comparison& comparison : failure.comparisons) {
    if (!comparison.op.empty() && candidates.empty()) add(comparison.op, OpSource::message);
  }
  // Rust keeps one op's tests in one module; elsewhere the function is the more specific.
  const bool module_first = name.is_module_path;
  if (!module_first) add(without_template(name.function), OpSource::test);
  add(name.innermost_scope(), OpSource::test);
  if (module_first) add(name.function, OpSource::test);
  // `test_op[exp]` names nothing but in its parameters.
  if (subject_of(words_of(name.function)).empty()) {
    if (const auto driven = known_op(words_of(name.parameters))) add(driven->name, OpSource::test);
  }
  std::string_view file = name.file;
  if (file.empty() && !failure.frames.empty() && !module_first) file = failure.frames.front().file;
  add(before(file_name(file), "."), OpSource::file);
  return candidates;
}

/// `round` in `round_trip` or `norm` in `small_norm` is an everyday word, and a file that names
/// several things says nothing of one test. Such a word still hints at how much rounding to expect.
bool is_a_mere_fragment(const InferredOp& op, const Words& words) {
  static const WordSet kEveryday = set_of(
      "round var variance inverse log loss norm transformer linear dense mean average scan fold "
      "floor reduce add sub solve resize");
  return (op.source == OpSource::file || kEveryday.contains(op.name)) &&
         subject_of(words) != op.name;
}

InferredOp choose(const std::vector<PossibleOp>& candidates, const TestId& name) {
  if (candidates.front().source == OpSource::message ||
      without_template(name.function) != name.function) {
    const Words& words = candidates.front().words;
    const bool stated = candidates.front().source == OpSource::message;
    return {stated ? joined(words, 0, words.size()) : subject_of(words), candidates.front().source,
            known_op(words).value_or(InferredOp{}).kind};
  }
  for (const PossibleOp& candidate : candidates) {
    if (auto known = known_op(candidate.words)) {
      known->source = candidate.source;
      if (is_a_mere_fragment(*known, candidate.words)) known->name.clear();
      return *known;
    }
  }
  return {};
}

std::string_view op_argument(const Failure& failure) {
  for (const Argument& argument : failure.arguments) {
    // A function's text ends in its address, which differs from run to run.
    if (names_an_op(argument)) return before(argument.value, " at 0x");
  }
  return {};
}

}  // namespace

InferredOp infer_op(const Failure& failure, const Policy& policy) {
  const TestId& name = failure.id;
  InferredOp op = choose(candidates_of(failure, name), name);
  static const Pattern kNamed(
      R"(^(?:'|<(?:ufunc '|function |built-in (?:method|function) ))([A-Za-z]\w*)(?:'| |>|$))");
  if (op.name.empty()) op.name = kNamed.find(op_argument(failure))[1];
  if (policy.op_aliases.empty()) return op;
  const Words words = words_of(std::string_view(failure.test).substr(name.file.size()));
  for (const auto& [phrase, alias] : policy.op_aliases) {
    if (op.name != phrase && !has_phrase(words, phrase)) continue;
    op = {alias, OpSource::test, known_op(words_of(alias)).value_or(op).kind};
    break;
  }
  return op;
}

bool is_a_sum(const InferredOp& op) {
  return op.kind == OpKind::matmul || op.name.ends_with("sum");
}

std::optional<uint64_t> terms_of(const Failure& failure, OpKind kind) {
  if (kind < OpKind::accumulating) return std::nullopt;
  for (const std::string_view name : kNamesOfTerms) {
    for (const Argument& argument : failure.arguments) {
      if (lower(argument.name) == name) return parse_count(argument.value);
    }
  }
  return std::nullopt;
}

std::string driven_op(const Failure& failure) {
  if (known_op(words_of(failure.id.function))) return {};
  if (const std::string_view argument = op_argument(failure); !argument.empty())
    return std::string(argument);
  return known_op(words_of(failure.id.parameters + " " + failure.parameters))
      .value_or(InferredOp{})
      .name;
}

}  // namespace nearmiss
