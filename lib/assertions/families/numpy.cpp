// numpy.testing. Up to 1.26 its maxima cover all elements, from 2.0 only the mismatches; in both
// the relative one leaves out elements whose desired value is 0.

#include <algorithm>
#include <cmath>

#include "assertions/bounds.hpp"
#include "assertions/families/all.hpp"
#include "assertions/values.hpp"
#include "support/brackets.hpp"
#include "support/pattern.hpp"

namespace nearmiss {
namespace {

constexpr int kDumpDecimals = 6;
constexpr double kDecimalFactor = 1.5;

struct Dumps {
  std::string_view actual;
  std::string_view expected;
};

/// A dump ends with its brackets or, where numpy has cut it to three lines, with `...`.
std::string_view dump_at_start_of(std::string_view text) {
  const std::string_view first_line = before(text, "\n");
  const size_t open = first_line.find_first_of("([");
  if (open == kNotFound) return first_line;
  size_t end = text.find("...\n");
  while (end != kNotFound && text[end - 1] == ' ') end = text.find("...\n", end + 1);
  const size_t close = closing_bracket(text, open);
  return text.substr(0, close < end ? close + 1 : end);
}

Dumps find_dumps(std::string_view text) {
  static const Pattern kActual(R"((?m)(?:^ *x|\bACTUAL): +)");
  static const Pattern kExpected(R"((?m)(?:^ *y|\bDESIRED): +)");
  const auto rest_after = [&](const Match& label) {
    return text.substr(offset_in(text, label[0]) + label[0].size());
  };
  const Match actual = kActual.find(text);
  const Match expected = actual ? kExpected.find(rest_after(actual)) : Match{};
  if (!actual) return {};
  const std::string_view first = rest_after(actual);
  // Where the log ends in the first dump, that still shows the data's scale.
  if (!expected) return {dump_at_start_of(first), dump_at_start_of(first)};
  return {dump_at_start_of(first.substr(0, offset_in(first, expected[0]))),
          dump_at_start_of(rest_after(expected))};
}

void use_digits(Comparison& comparison, int digits, double factor) {
  comparison.rule = {.strict = true, .digit_factor = factor};
  comparison.tolerance = {.atol = factor * power_of_ten(-digits), .digits = digits};
}

void read_header(const Message& message, const Dumps& dumps, Comparison& comparison) {
  static const Pattern kAllclose(R"(Not equal to tolerance rtol={num}(?:, atol={num})?)");
  static const Pattern kDigits(
      R"(are not (?:almost )?equal to (-?\d{1,3}) (decimals|significant))");
  static const Pattern kUlps(
      R"(not (almost )?equal (?:up )?to {num} ULP(?: \(max[a-z ]* is {num})?)");
  const std::string_view text = message.text;
  comparison.family = "numpy.assert_allclose";
  if (const Match match = kAllclose.find(text)) {
    comparison.tolerance = {.atol = parse_number(match[2]), .rtol = parse_number(match[1])};
  } else if (const Match digits = kDigits.find(text)) {
    const int count = static_cast<int>(parse_number(digits[1]).value_or(0));
    const bool decimals = digits[2] == "decimals";
    const Pair pair = parse_pair(dumps.actual, dumps.expected).value_or(Pair{1, 1});
    const double size =
        std::floor(std::log10((std::abs(pair.actual) + std::abs(pair.expected)) / 2));
    comparison.family = decimals ? "numpy.assert_almost_equal" : "numpy.assert_approx_equal";
    use_digits(comparison, count, decimals ? kDecimalFactor : std::pow(10.0, size + 1));
  } else if (const Match ulps = kUlps.find(text)) {
    comparison.family = ulps[1].empty() ? "numpy.nulp" : "numpy.max_ulp";
    comparison.tolerance.ulps = parse_number(ulps[2]);
    comparison.max_ulps = parse_number(ulps[3]);
    // Given NaN on both sides, nulp fails with a maximum of 0.
    if (comparison.max_ulps == 0) comparison.max_ulps.reset();
  } else if (contains_any(text, {"Arrays are not equal", "Items are not equal"})) {
    // Each entry of a sequence or a record may be of any type, and `assert_allclose` takes numbers.
    const bool is_nested = contains_any(text, {"\nkey=", "\nitem=", "dtype=object", "dtype=[("});
    comparison.family = is_nested ? "numpy.assert_equal_nested" : "numpy.assert_equal";
    comparison.tolerance = kExact;
  }
}

/// From 1e-4 up numpy prints 8 decimals, below that 9 digits, and it drops trailing zeros. A narrow
/// dtype prints its shortest form instead, which the margin for the dtype's own rounding covers.
std::optional<Printed> parse_maximum(std::string_view text) {
  const bool scientific = contains(text, "e");
  const auto maximum = parse_value(text, scientific ? Digits::significant(9) : Digits::decimals(8));
  // With np.set_printoptions, a real difference can print as 0.
  return maximum && maximum->value != 0 ? maximum : std::nullopt;
}

void read_statistics(std::string_view text, Comparison& comparison) {
  static const Pattern kShare(R"((?:\(mismatch|Mismatch:) {num}%)");
  static const Pattern kAbsolute(R"(Max absolute difference( among violations)?: \[*{num})");
  static const Pattern kRelative(R"(Max relative difference(?: among violations)?: \[*{num})");
  static const Pattern kRow(R"(: {num} \(ACTUAL\), {num} \(DESIRED\))");
  read_mismatch_count(text, comparison);
  if (const auto percent = parse_number(kShare.find(text)[1])) {
    comparison.mismatched_share = *percent / 100;
  }
  const Match absolute = kAbsolute.find(text);
  comparison.max_abs = parse_maximum(absolute[2]);
  comparison.max_rel = parse_maximum(kRelative.find(text)[1]);
  comparison.integers = comparison.max_abs && !is_float_literal(absolute[2]);
  comparison.maxima_coincide =
      comparison.total == 1 || (comparison.mismatched == 1 && !absolute[1].empty());
  comparison.rel_is_partial = !comparison.maxima_coincide;
  if (!contains(text, " (ACTUAL), ")) return;
  for (const Match& row : kRow.find_all(text)) {
    if (const auto pair = parse_pair(row[1], row[2])) comparison.mismatches.push_back(*pair);
  }
  comparison.lists_all = comparison.mismatched == comparison.mismatches.size();
}

void read_dtype(const Dumps& dumps, const Values& actual, Comparison& comparison) {
  comparison.dtype = stated_dtype(dumps.actual);
  const bool closes_without_dtype = dumps.actual.starts_with("array(") &&
                                    dumps.actual.ends_with(')') && !contains(dumps.actual, "dtype");
  if (closes_without_dtype && actual.has_floats) {
    // A Python float looks the same, whatever it was computed in.
    comparison.dtype = contains(dumps.actual, "j") ? Dtype::c128 : Dtype::f64;
    if (!dumps.actual.starts_with("array([")) comparison.dtype_source = DtypeSource::values;
  }
  if (const auto expected = stated_dtype(dumps.expected);
      expected && (!comparison.dtype || epsilon(*expected) > epsilon(*comparison.dtype))) {
    comparison.dtype = expected;
    comparison.dtype_source = DtypeSource::operands;
  }
}

Values values_in(std::string_view dump) {
  if (!is_a_table(dump)) return parse_values(dump);
  Values unknown;
  unknown.is_complete = false;
  unknown.has_floats = parse_values(dump).has_floats;
  return unknown;
}

/// Returns false if the dumps show that the operands are no numbers, or two plain integers.
bool read_dumps(const Dumps& dumps, Comparison& comparison) {
  const Values actual = values_in(dumps.actual);
  const Values expected = values_in(dumps.expected);
  const bool is_array = contains(dumps.actual, "[");
  if (contains_any(dumps.actual, {"['", "[b'", "[\"", "datetime", "timedelta"})) return false;
  if (!is_array &&
      (contains(dumps.actual, "'") || (actual.numbers.empty() && !actual.has_floats))) {
    return comparison.max_abs.has_value();
  }
  comparison.integers =
      !actual.has_floats && !expected.has_floats && (comparison.integers || !comparison.max_abs);
  if (comparison.integers && !is_array) return false;
  read_dtype(dumps, actual, comparison);

  const bool is_repr = contains(dumps.actual, "(") && !dumps.actual.starts_with("np.");
  const int decimals = std::clamp(comparison.tolerance.digits.value_or(kDumpDecimals), 0, 17);
  const std::vector<Pair> pairs =
      pair_up(actual, expected, is_repr ? Digits::decimals(decimals) : Digits{});
  const bool is_complete = actual.is_complete && expected.is_complete;
  if (comparison.max_abs || !comparison.mismatches.empty()) {
    comparison.samples = pairs;
    const auto is_zero = [](const Pair& pair) { return pair.expected == 0; };
    if (is_complete && !pairs.empty() && std::ranges::none_of(pairs, is_zero)) {
      comparison.rel_is_partial = false;
    }
  } else if (!is_repr && !is_array && pairs.size() == 1) {
    add_only_pair(comparison, pairs.front());
  } else {
    add_elements(comparison, pairs, is_complete);
  }
  return true;
}

/// `assert_array_less` prints the gap to the bound where the others print the error.
Reading read_ordering(const Message& message, const Dumps& dumps) {
  const std::vector<Pair> pairs = pair_up(parse_values(dumps.actual), parse_values(dumps.expected),
                                          Digits::decimals(kDumpDecimals));
  const auto worst = std::ranges::max_element(pairs, {}, &Pair::actual);
  if (worst == pairs.end() || !speaks_of_an_error(message.source())) return NotNumeric{};
  if (worst->actual < worst->expected) return Comparison{.family = std::string(kBound)};
  Comparison bound =
      error_bound({worst->actual, worst->slack}, worst->expected, true, message.source());
  bound.hides_more = !parse_values(dumps.actual).is_complete;
  return bound;
}

}  // namespace

Reading read_numpy(const Message& message) {
  const std::string_view text = message.text;
  if (!contains_any(text, {"Not equal to tolerance", "Arrays are not ", "Items are not equal",
                           "Max absolute difference: ", "difference among violations",
                           "Mismatched elements: ", "(mismatch ", "X and Y are not equal to",
                           " location mismatch"})) {
    return Unrecognised{};
  }
  // MXNet borrows the header for a message of its own.
  if (contains(text, "exceeds tolerance rtol")) return Unrecognised{};
  if (contains_any(text, {"(shapes ", "(dtypes "})) return NotNumeric{};
  const Dumps dumps = find_dumps(text);
  if (contains_any(text, {"not less-ordered", "not strictly ordered"})) {
    return read_ordering(message, dumps);
  }
  Comparison comparison;
  read_header(message, dumps, comparison);
  read_statistics(text, comparison);
  comparison.non_finite = contains_any(text, {" location mismatch", "inf values mismatch"});
  if (!dumps.actual.empty() && !read_dumps(dumps, comparison)) return NotNumeric{};
  if (dumps.actual.empty() && contains(text, "Items are not equal:")) return NotNumeric{};
  // Chainer appends the tolerance to a message whose header a paste may have lost.
  static const Pattern kAppendedAtol(R"(absolute tolerance: {num})");
  if (!comparison.tolerance.atol)
    comparison.tolerance.atol = parse_number(kAppendedAtol.find(text)[1]);
  return comparison;
}

Family numpy_family() {
  return {
      read_numpy,
      {{.id = "numpy.assert_allclose",
        .calls = {"assert_allclose", "xp_assert_close"},
        .form = "np.testing.assert_allclose($actual, $expected, $tolerance)",
        .rtol = {"rtol=$value", 2, {1e-7}},
        .atol = {"atol=$value", 3, {0}},
        .edits = {.home = "numpy.testing", .message_keyword = "err_msg="}},
       {.id = "numpy.assert_almost_equal",
        .calls = {"assert_array_almost_equal", "assert_almost_equal"},
        .form = "np.testing.assert_array_almost_equal($actual, $expected, $tolerance)",
        .digits = {"decimal=$value", 2, {6, 7}},
        .advice = {.replacement = "numpy.assert_allclose"}},
       {.id = "numpy.assert_approx_equal",
        .calls = {"assert_approx_equal"},
        .form = "np.testing.assert_approx_equal($actual, $expected, $tolerance)",
        .digits = {"significant=$value", 2},
        .advice = {.replacement = "numpy.assert_allclose"}},
       {.id = "numpy.max_ulp",
        .calls = {"assert_array_max_ulp"},
        .form = "np.testing.assert_array_max_ulp($actual, $expected, $tolerance)",
        .ulps = {"maxulp=$value", 2}},
       {.id = "numpy.nulp",
        .calls = {"assert_array_almost_equal_nulp"},
        .form = "np.testing.assert_array_almost_equal_nulp($actual, $expected, $tolerance)",
        .ulps = {"nulp=$value", 2}},
       {.id = "numpy.assert_equal",
        .calls = {"assert_array_equal", "assert_equal"},
        .advice = {.replacement = "numpy.assert_allclose"},
        .edits = {.call_for_numbers = "assert_equal"}},
       {.id = "numpy.assert_equal_nested",
        .advice = {
            .replacement = "numpy.assert_allclose",
            .note = "Compare this entry by itself: `assert_allclose` would not check the length, "
                    "the types or the other entries exactly."}}}};
}

}  // namespace nearmiss
