#include "input/lost_colour.hpp"

#include <algorithm>
#include <vector>

#include "support/pattern.hpp"
#include "support/text.hpp"

namespace nearmiss {
namespace {

constexpr std::string_view kReplacementMark = "\uFFFD";
constexpr std::string_view kEscapeSymbol = "\u241B";

/// The code at the start of the text, if its numbers are ones that programs use.
std::string_view code_at(std::string_view text) {
  static const Pattern kCode(R"(^\[(?:(?:0?\d|2\d|[349]\d|10[0-7])(?:;\d{1,3})*m|[0-2]?K|m))");
  const bool may_fit = text.size() > 1 && (is_digit(text[1]) || text[1] == 'm' || text[1] == 'K');
  return may_fit ? kCode.find(text)[0] : std::string_view{};
}

bool is_reset(std::string_view code) {
  return is_one_of(code, {"[m", "[0m", "[00m", "[0;0m", "[39m", "[39;49m", "[39;49;00m", "[22m"});
}

bool consume_mark_before(std::string_view& lead) {
  return consume_suffix(lead, kReplacementMark) || consume_suffix(lead, kEscapeSymbol);
}

/// The code is whole, or source text spells it out.
bool ends_in_escape(std::string_view lead) {
  return std::ranges::any_of(Literals{"\x1B", "^[", "\\e", "\\033", "\\x1b", "\\x1B", "\\u001b"},
                             [&](std::string_view escape) { return lead.ends_with(escape); });
}

/// The codes of one line, as views into it.
std::vector<std::string_view> codes_in(std::string_view line) {
  std::vector<std::string_view> codes;
  if (!contains(line, "[")) return codes;
  size_t open_brackets = 0;
  size_t doubtful = 0;  ///< The latest codes, which a closing bracket would show to be text.
  bool is_coloured = false;
  for (size_t at = 0; at < line.size(); ++at) {
    if (is_space(line[at])) doubtful = 0;
    if (line[at] == ']' && open_brackets > 0) {
      --open_brackets;
    } else if (line[at] == ']' && doubtful > 0) {
      --doubtful;
      codes.pop_back();
    }
    if (line[at] != '[') continue;
    std::string_view lead = line.substr(0, at);
    const std::string_view code = ends_in_escape(lead) ? "" : code_at(line.substr(at));
    const bool is_marked = consume_mark_before(lead) || lead.ends_with("(B");
    const bool follows_code =
        !codes.empty() && offset_in(line, codes.back()) + codes.back().size() + 1 >= at;
    // `[m` and `[K` also start words.
    const bool is_bare = code.size() == 2 && !is_marked && !follows_code && at + 2 < line.size();
    const bool is_due = is_coloured && code == "[m" && !contains(line.substr(at), "[0m");
    if (code.empty() || (is_bare && !is_due)) {
      ++open_brackets;
      continue;
    }
    codes.push_back(code);
    doubtful = is_marked || contains(code, ";") ? 0 : doubtful + 1;
    if (code.ends_with('m')) is_coloured = !is_reset(code);
    at += code.size() - 1;
  }
  return codes;
}

}  // namespace

std::optional<LostColour> LostColour::shown_by(std::span<const RawLine> lines) {
  size_t resets = 0;
  size_t colours = 0;
  size_t spaced = 0;
  size_t unspaced = 0;
  bool is_marked = false;
  for (const RawLine& raw : lines) {
    const std::string_view line = raw.view();
    for (const std::string_view code : codes_in(line)) {
      std::string_view lead = line.substr(0, offset_in(line, code));
      ++(is_reset(code) ? resets : colours);
      // A paste's first space is often trimmed.
      if (!lead.empty()) ++(lead.ends_with(' ') ? spaced : unspaced);
      is_marked = is_marked || consume_mark_before(lead);
    }
  }
  if (!is_marked && (resets == 0 || colours == 0)) return std::nullopt;
  LostColour colour;
  colour.left_spaces_ = spaced > 10 * unspaced;
  return colour;
}

bool LostColour::starts(std::string_view text) {
  if (!consume(text, kReplacementMark)) consume(text, kEscapeSymbol);
  return text.size() > 3 && text[0] == '[' && is_digit(text[1]) &&
         (text[2] == 'm' || text[2] == ';' || text[3] == 'm' || text[3] == ';');
}

std::string LostColour::strip(std::string_view text) const {
  const auto consume_stand_in = [&](std::string_view& lead) {
    if (!consume_mark_before(lead) && left_spaces_) consume_suffix(lead, " ");
  };
  std::string plain;
  size_t done = 0;
  for (const std::string_view code : codes_in(text)) {
    std::string_view lead = text.substr(done, offset_in(text, code) - done);
    consume_stand_in(lead);
    // terminfo's reset selects a character set first.
    if (code == "[m" && consume_suffix(lead, "(B")) consume_stand_in(lead);
    plain += lead;
    done = offset_in(text, code) + code.size();
  }
  return plain.append(text.substr(done));
}

}  // namespace nearmiss
