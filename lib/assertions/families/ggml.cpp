// ggml's test-backend-ops. Its NMSE is a squared relative error over a whole tensor.

#include <algorithm>

#include "assertions/families/all.hpp"
#include "numeric/maximum.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

Reading read_ggml(const Message& message) {
  const std::string_view text = message.text;
  if (!text.starts_with('[')) return Unrecognised{};
  static const Pattern kFigure(R"(\[(\w+)\] (NMSE|ERR|MAA) = {num} > {num})");
  static const Pattern kNotFinite(
      R"(\[(\w+)\] (?:NaN at index|inf (?:sign )?mismatch|nonfinite gradient))");
  if (const Match not_finite = kNotFinite.find(text))
    return Comparison{.family = "ggml",
                      .metric = Metric::squared,
                      .non_finite = true,
                      .op = lower(not_finite[1])};
  // Each node of the graph that is over its limit has a figure.
  const std::vector<Match> nodes = kFigure.find_all(text);
  if (nodes.empty()) return Unrecognised{};
  const auto size_of = [](const Match& node) { return parse_number(node[3]).value_or(0); };
  const Match& worst = *std::ranges::min_element(nodes, is_worse, size_of);
  const bool is_gradient = worst[2] == "MAA";
  return Comparison{.family = is_gradient ? "ggml.gradient" : "ggml",
                    .rule = {.in_double = true},
                    .metric = is_gradient ? Metric::bound : Metric::squared,
                    .tolerance = {.rtol = parse_number(worst[4])},
                    .max_rel = parse_rounded(worst[3]),
                    .op = lower(worst[1])};
}

Syntax limit_in(const std::string& id, const std::string& method) {
  return {.id = id,
          .language = Language::cpp,
          .form = "double " + method + "() override { return $tolerance; }",
          .rtol = {"$value"},
          .takes_arguments = false,
          .advice = {.note = "The inputs are random on every run, so this error is one sample."}};
}

}  // namespace

Family ggml_family() {
  return {read_ggml, {limit_in("ggml", "max_nmse_err"), limit_in("ggml.gradient", "max_maa_err")}};
}

}  // namespace nearmiss
