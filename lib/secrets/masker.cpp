#include "secrets/masker.hpp"

#include <algorithm>
#include <span>

#include "secrets/forms.hpp"
#include "support/lists.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

extern char** environ;

namespace nearmiss::secrets {
namespace {

/// A shorter value, or piece of one, would be found in other text by chance.
constexpr size_t kShortest = 6;
/// Of a longer value, this much is looked for, and the word that it starts is masked.
constexpr size_t kLongest = 4096;

/// A key has several lines, and a value may be shown with a piece cut out.
void add_pieces(std::string_view value, std::vector<std::string>& values) {
  const std::string lines = replace_all(replace_all(value, "\\n", "\n"), kCutMark, "\n");
  const std::vector<std::string_view> pieces = split(lines, "\n");
  for (std::string_view piece : pieces) {
    piece = trim(piece).substr(0, kLongest);
    if (piece.size() >= kShortest && (pieces.size() == 1 || strength_of(piece) == Strength::random))
      values.emplace_back(piece);
  }
}

/// Whether a word or a number goes on at either end of this part of the text.
bool is_inside_a_word(std::string_view text, size_t start, size_t end) {
  const auto goes_on = [&](size_t at, size_t next) {
    return at < text.size() &&
           (is_word(text[at]) || (text[at] == '.' && next < text.size() && is_digit(text[next])));
  };
  return goes_on(start - 1, start - 2) || goes_on(end, end + 1);
}

std::string with_stars(std::string_view text, std::vector<std::string_view> parts) {
  std::ranges::sort(parts, {}, [&](std::string_view part) { return offset_in(text, part); });
  std::string masked;
  size_t done = 0;
  for (const std::string_view part : parts) {
    const size_t start = offset_in(text, part);
    if (start > done || masked.empty()) masked.append(text.substr(done, start - done)) += "***";
    done = std::max(done, start + part.size());
  }
  return masked.append(text.substr(done));
}

}  // namespace

std::vector<std::string> values_in(std::string_view text) {
  std::vector<std::string> values;
  for (const FoundSecret& found : find_in(text)) {
    // In `connect(password=given)`, the value is a variable's name.
    const bool is_code =
        found.is_bare && strength_of(found.value) == Strength::word &&
        starts_with_any(text.substr(offset_in(text, found.value) + found.value.size()), {",", ")"});
    if (!is_code) add_pieces(found.value, values);
  }
  return values;
}

std::vector<std::string> values_in_environment() {
  std::vector<std::string> values;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view value = trim(after(*entry, "="));
    if (is_secret(secrecy_of(before(*entry, "=")), value)) add_pieces(value, values);
    std::vector<std::string> inside = values_in(value);
    move_to_end(values, inside);
  }
  return values;
}

void mask_operands(std::string& message, std::string_view source) {
  static const Pattern kName(R"((\w+)['"\])]* *(?:[=!]=|,|\)|$))");
  static const Pattern kOperands(R"(b?'([^'\n]+)' [=!]= b?'([^'\n]+)')");
  const auto is_certain = [](const Match& name) { return secrecy_of(name[1]) >= Secrecy::likely; };
  if (!may_hold_a_name(source) || std::ranges::none_of(kName.find_all(source), is_certain)) return;
  const Match operands = kOperands.find(message);
  std::vector<std::string> values;
  for (const std::string_view value : {operands[1], operands[2]}) add_pieces(value, values);
  Masker(values).mask(message);
}

size_t Masker::pair_of(std::string_view text) {
  return size_t{static_cast<unsigned char>(text[0])} << 8U | static_cast<unsigned char>(text[1]);
}

Masker::Masker(const std::vector<std::string>& values) : values_(values.begin(), values.end()) {
  for (const std::string_view text : values_) {
    const Value value{text, strength_of(text)};
    first_pairs_.set(pair_of(text));
    by_start_[text.substr(0, kShortest)].push_back(value);
    if (value.strength > Strength::word)
      by_end_[text.substr(text.size() - kShortest)].push_back(value);
  }
}

/// How much of the text at `at` is the value, whole or cut short; 0 if it is something else.
size_t Masker::Value::length_at(std::string_view in, size_t at) const {
  const std::string_view rest = in.substr(at);
  const auto same = static_cast<size_t>(std::ranges::mismatch(rest, text).in1 - rest.begin());
  std::string_view sequel = rest.substr(same);
  if (strength == Strength::word)
    return same == text.size() && !is_inside_a_word(in, at, at + same) ? same : 0;
  // The log may have shown only the start of a long one.
  if (same == text.size())
    return same + (strength == Strength::random ? consume_while(sequel, is_word).size() : 0);
  const bool is_cut = starts_with_any(sequel, {"..", kCutMark});
  return is_cut && !is_like_a_number(rest.substr(0, same)) ? same : 0;
}

void Masker::find_starts(std::string_view text, Strength least, Parts& parts) const {
  constexpr ptrdiff_t kNeighbours = 8;
  for (size_t at = 0; at + kShortest <= text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (!first_pairs_[pair_of(rest)]) continue;
    const auto known = by_start_.find(rest.substr(0, kShortest));
    if (known == by_start_.end()) continue;
    // Thousands may start alike. They are sorted, so those next to the text agree with it longest.
    const std::vector<Value>& values = known->second;
    const auto next = std::ranges::upper_bound(values, rest, {}, &Value::text);
    for (const Value& value : std::span(next - std::min(next - values.begin(), kNeighbours),
                                        next + std::min(values.end() - next, kNeighbours))) {
      const size_t length = value.strength < least ? 0 : value.length_at(text, at);
      if (length > 0) parts.push_back(rest.substr(0, length));
    }
  }
}

/// The ends of values whose start or middle is cut out.
void Masker::find_ends(std::string_view text, Parts& parts) const {
  for (size_t cut = text.find("..."); cut != kNotFound; cut = text.find("...", cut + 3)) {
    std::string_view rest = text.substr(cut + 3);
    const std::string_view piece =
        consume_while(rest, [](char c) { return is_word(c) || contains("+/=-", {&c, 1}); });
    if (piece.size() < kShortest || is_like_a_number(piece)) continue;
    const auto known = by_end_.find(piece.substr(piece.size() - kShortest));
    const auto ends_so = [&](const Value& value) { return value.text.ends_with(piece); };
    if (known != by_end_.end() && std::ranges::any_of(known->second, ends_so))
      parts.push_back(piece);
  }
}

void Masker::mask(std::string& text, Strength least, bool is_code) const {
  if (text.size() < kShortest) return;
  Parts parts;
  for (const FoundSecret& found : find_in(text)) {
    if (strength_of(found.value) >= least && !(is_code && found.is_bare))
      parts.push_back(found.value);
  }
  if (!values_.empty()) {
    find_starts(text, least, parts);
    find_ends(text, parts);
  }
  if (!parts.empty()) text = with_stars(text, std::move(parts));
}

void Masker::mask(std::string& text, Strength least) const {
  mask(text, least, false);
}

void Masker::mask_code(std::string& code) const {
  mask(code, Strength::mixed, true);
}

}  // namespace nearmiss::secrets
