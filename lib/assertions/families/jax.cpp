// JAX's test utilities, which fail with numpy's message.

#include <algorithm>
#include <cmath>

#include "assertions/families/all.hpp"

namespace nearmiss {
namespace {

/// JAX widens bf16 to f32 before numpy sees it. The values and the tolerance still show it.
void narrow_to_bf16(Comparison& comparison) {
  constexpr double kDefaultOfBf16 = 1e-2;
  const auto fits = [](const Pair& pair) {
    return std::abs(round_to(pair.actual, Dtype::bf16) - pair.actual) <= pair.slack &&
           std::abs(round_to(pair.expected, Dtype::bf16) - pair.expected) <= pair.slack;
  };
  const double rtol = comparison.tolerance.rtol.value_or(0) / comparison.tolerance_multiplier;
  if (comparison.dtype != Dtype::f32 || rtol < epsilon(Dtype::bf16) / 2 ||
      comparison.samples.empty() || !std::ranges::all_of(comparison.samples, fits) ||
      !std::ranges::all_of(comparison.mismatches, fits))
    return;
  comparison.dtype = Dtype::bf16;
  comparison.dtype_source =
      rtol == kDefaultOfBf16 ? DtypeSource::default_tolerance : DtypeSource::values;
}

Reading read_jax(const Message& message) {
  const bool gradient = contains_any(message.text, {"JVP tangent", "JVP primal", "VJP primal",
                                                    "VJP cotangent", "VJP of ", "JVP of "});
  if (!gradient && !message.passes_through(
                       {"jax/_src/test_util", "jax/_src/public_test_util", "jax/test_util"})) {
    return Unrecognised{};
  }
  Reading reading = read_numpy(message);
  auto* comparison = std::get_if<Comparison>(&reading);
  if (comparison == nullptr || comparison->family != "numpy.assert_allclose") return reading;

  const std::string_view source = message.source();
  if (gradient || contains_any(source, {"check_grads", "check_close", "check_jvp", "check_vjp"})) {
    comparison->family = "jax.check_grads";
    // Both tolerances are multiplied by the number of elements.
    comparison->tolerance_multiplier = static_cast<double>(comparison->total.value_or(1));
    comparison->hides_more = gradient;
  } else {
    comparison->family = "jax.assertAllClose";
  }
  narrow_to_bf16(*comparison);
  return reading;
}

Syntax per_dtype(Syntax syntax) {
  syntax.advice.without_dtype = syntax.id + ".any_dtype";
  syntax.rtol = {.text = "rtol={jnp.$dtype: $value}", .shared_keyword = "tol"};
  syntax.atol = {.text = "atol={jnp.$dtype: $value}", .shared_keyword = "tol"};
  return syntax;
}

Syntax any_dtype(Syntax syntax) {
  syntax.id += ".any_dtype";
  syntax.rtol = {.text = "rtol=$value", .shared_keyword = "tol"};
  syntax.atol = {.text = "atol=$value", .shared_keyword = "tol"};
  return syntax;
}

}  // namespace

Family jax_family() {
  const Syntax values{
      .id = "jax.assertAllClose",
      .calls = {"assertAllClose", "assertArraysAllClose", "_CheckAgainstNumpy", "_CompileAndCheck"},
      .form = "self.assertAllClose($actual, $expected, $tolerance)"};
  const Syntax gradients{
      .id = "jax.check_grads",
      .calls = {"check_grads", "check_close", "check_jvp", "check_vjp"},
      .form = "check_grads(f, args, order, $tolerance)",
      .advice = {
          .note =
              "JAX multiplies this by the number of elements, so it is smaller than the log's."}};
  Family family{read_jax,
                {per_dtype(values), any_dtype(values), per_dtype(gradients), any_dtype(gradients)}};
  for (Syntax& syntax : family.syntaxes) {
    syntax.edits.takes_none = true;
    syntax.advice.tf32_switch = R"(`jax.config.update("jax_default_matmul_precision", "highest")`)";
  }
  return family;
}

}  // namespace nearmiss
