// ggml's test-backend-ops. Its NMSE is a squared relative error over a whole tensor.

#include "assertions/families/all.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

Reading read_ggml(const Message& message) {
  const std::string_view text = message.text;
  if (!text.starts_with('[')) return Unrecognised{};
  static const Pattern kFigure(R"(\[(\w+)\] (NMSE|ERR|MAA) = {num} > {num})");
  static const Pattern kNotFinite(R"(\[(\w+)\] (?:NaN at index|inf (?:sign )?mismatch))");
  const Match figure = kFigure.find(text);
  const Match not_finite = kNotFinite.find(text);
  if (!figure && !not_finite) return Unrecognised{};
  return Comparison{.family = "ggml",
                    .rule = {.in_double = true},
                    .metric = figure[2] == "MAA" ? Metric::bound : Metric::squared,
                    .tolerance = {.rtol = parse_number(figure[4])},
                    .max_rel = parse_rounded(figure[3]),
                    .non_finite = !figure,
                    .op = lower(figure ? figure[1] : not_finite[1])};
}

}  // namespace

Family ggml_family() {
  return {read_ggml,
          {{.id = "ggml",
            .language = Language::cpp,
            .form = "double max_nmse_err() override { return $tolerance; }",
            .rtol = {"$value"},
            .takes_arguments = false,
            .note = "The inputs are random on every run, so this error is one sample."}}};
}

}  // namespace nearmiss
