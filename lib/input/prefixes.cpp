#include "input/prefixes.hpp"

#include <array>

#include "support/pattern.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

/// Removes text of a fixed shape, in which `0` stands for any digit.
constexpr bool consume_shape(std::string_view& text, std::string_view shape) {
  if (text.size() < shape.size()) return false;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == '0' ? !is_digit(text[i]) : text[i] != shape[i]) return false;
  }
  text.remove_prefix(shape.size());
  return true;
}

/// A prefix ends at one space or tab, or at the end of a line whose text is empty.
bool consume_separator(std::string_view& text) {
  return text.empty() || consume(text, " ") || consume(text, "\t");
}

void consume_fraction(std::string_view& text) {
  if (consume_shape(text, ".0") || consume_shape(text, ",0")) consume_while(text, is_digit);
}

bool consume_date_and_clock(std::string_view& text) {
  const bool dated = consume_shape(text, "0000-00-00") || consume_shape(text, "0000/00/00") ||
                     consume_shape(text, "00/00/0000");
  if (dated && !consume(text, "T") && !consume(text, " ") && !consume(text, "_")) return false;
  if (!consume_shape(text, "00:00:00") && !consume_shape(text, "0:00:00")) return false;
  consume_fraction(text);
  if (consume(text, "Z")) return true;
  for (const std::string_view zone : {"+00:00", "-00:00", "+0000", "-0000", " UTC", " AM", " PM"}) {
    if (consume_shape(text, zone)) break;
  }
  return true;
}

bool consume_elapsed(std::string_view& text) {
  if (consume_while(text, is_digit).empty()) return false;
  consume_fraction(text);
  return consume(text, "s");
}

bool consume_bare_stamp(std::string_view& text) {
  std::string_view rest = text;
  if (!consume_date_and_clock(rest)) {
    rest = text;
    if (!consume_elapsed(rest)) return false;
  }
  consume(rest, ":");
  if (!consume_separator(rest)) return false;
  text = rest;
  return true;
}

bool is_stamp_in_brackets(std::string_view inside) {
  static const Pattern kStamp(R"(^ *\+?\d+(\.\d+)?s$|^ +\d+\.\d{6}$|^Step \d+/\d+$|^rank ?\d+$|)"
                              R"(^\d+\.\d+\.\d+\.\d+$)");
  // Most brackets that start a line are a test runner's, or a build's progress.
  if (inside.empty() || is_one_of(inside.substr(inside.size() - 1), {" ", "-", "=", "%"}))
    return false;
  const size_t colon = inside.find(':');
  if (colon != kNotFound && colon > 0) {
    std::string_view clock = inside.substr(colon - 1);
    if (consume_shape(clock, "0:00:00")) return true;
  }
  const bool is_worth_matching =
      contains(inside, ".") || inside.ends_with('s') || starts_with_any(inside, {"Step", "rank"});
  return is_worth_matching && kStamp.occurs_in(inside);
}

bool consume_bracketed_stamp(std::string_view& text) {
  constexpr size_t kLongestStamp = 48;
  // GoogleTest's status lines are the commonest that start with a bracket.
  if (text.size() > 11 && text[10] == ' ' && text[11] == ']' && text[9] != ']') return false;
  std::string_view rest = trim_left(text);
  const size_t close = rest.substr(0, kLongestStamp).find(']');
  if (!rest.starts_with('[') || close == kNotFound) return false;
  const std::string_view inside = rest.substr(1, close - 1);
  // Only TeamCity's step stands indented; other indented brackets are data.
  if (rest.size() != text.size() && !inside.starts_with("Step ")) return false;
  if (!is_stamp_in_brackets(inside)) return false;
  rest.remove_prefix(close + 1);
  // TeamCity's severity and a remote shell's stream name.
  if (starts_with_any(rest, {":", " :", "W:", "E:", "F:", "i:", " out:", " err:"}))
    rest = after(rest, ":");
  consume_separator(rest);
  text = rest;
  return true;
}

bool is_name_character(char c) {
  static constexpr auto kTable = [] {
    std::array<bool, 256> table{};
    for (char byte = '+'; byte <= 'z'; ++byte) {
      table[static_cast<unsigned char>(byte)] =
          is_word(byte) || byte == '-' || byte == '.' || byte == '+';
    }
    return table;
  }();
  return kTable[static_cast<unsigned char>(c)];
}

}  // namespace

bool consume_stamp(std::string_view& text) {
  if (text.empty()) return false;
  if (is_digit(text.front())) return consume_github_stamp(text) || consume_bare_stamp(text);
  const bool may_be_bracketed = text.front() == '[' || starts_with_any(text, {" [S", "\t [S"});
  return may_be_bracketed && consume_bracketed_stamp(text);
}

bool consume_gitlab_stream(std::string_view& text, bool& continues) {
  if (text.size() < 3 || !is_digit(text[0]) || (text[2] != 'O' && text[2] != 'E')) return false;
  std::string_view rest = text.substr(3);
  continues = consume(rest, "+");
  if (!is_word(text[1]) || (!continues && !consume_separator(rest))) return false;
  text = rest;
  return true;
}

bool may_start_with_named_stream(std::string_view text) {
  const std::string_view name = consume_while(text, is_name_character);
  return text.starts_with('>') || (!name.empty() && is_digit(name.back()));
}

std::string_view consume_stream_tag(std::string_view& text) {
  std::string_view rest = text;
  std::string_view name;
  if (consume(rest, "#")) {
    name = text.substr(0, 1 + consume_while(rest, is_digit).size());
    if (!consume(rest, " ") || consume_while(rest, is_digit).empty()) return {};
    if (!consume_shape(rest, ".0")) return {};
    consume_while(rest, is_digit);
  } else if (!rest.empty() && is_digit(rest.front())) {
    constexpr size_t kLongestTestNumber = 5;
    name = consume_while(rest, is_digit);
    if (name.size() > kLongestTestNumber || !consume(rest, ":")) return {};
  } else {
    name = consume_while(rest, is_name_character);
    if (name.size() < 2) return {};
    if (consume(rest, ">")) {
      // This one is pytest's own word.
      if (name == "INTERNALERROR") return {};
    } else {
      const char joint = name[name.size() - 2];
      const bool numbered = is_digit(name.back()) && (joint == '-' || joint == '_');
      rest = trim_left(rest);
      if (!numbered || !consume(rest, "|")) return {};
    }
  }
  constexpr size_t kLongestTag = 200;
  if (name.size() > kLongestTag || !consume_separator(rest)) return {};
  text = rest;
  return name;
}

std::string_view consume_mpi_tag(std::string_view& text) {
  constexpr size_t kLongestRank = 100;
  const size_t close = text.substr(0, kLongestRank).find(']');
  if (close == kNotFound || !text.starts_with('[') || !is_digit(text[close - 1])) return {};
  const std::string_view rank = text.substr(0, close + 1);
  std::string_view rest = text.substr(rank.size());
  const bool is_torchrun = rank.starts_with("[default") && consume(rest, ":");
  if (!is_torchrun && !consume(rest, "<stdout>:") && !consume(rest, "<stderr>:")) return {};
  text = rest;
  return rank;
}

bool consume_padded_seconds(std::string_view& text) {
  std::string_view rest = text;
  if (!consume_shape(rest, "  0s") && !consume_shape(rest, " 00s")) return false;
  if (!consume_separator(rest)) return false;
  text = rest;
  return true;
}

std::string_view consume_workflow_tag(std::string_view& text) {
  std::string_view rest = text;
  if (!consume(rest, "##[")) return {};
  const std::string_view name = consume_while(rest, is_lower);
  if (name.empty() || !consume(rest, "]")) return {};
  text = rest;
  return name;
}

std::string_view consume_job_columns(std::string_view& text) {
  constexpr size_t kLongestColumns = 600;
  const std::string_view head = text.substr(0, kLongestColumns);
  const size_t first = head.find('\t');
  if (first == 0 || first == kNotFound) return {};
  const size_t second = head.find('\t', first + 1);
  if (second == kNotFound) return {};
  std::string_view rest = text.substr(second + 1);
  consume(rest, kByteOrderMark);
  if (!consume_shape(rest, "0000-00-00T00:00:00")) return {};
  text.remove_prefix(second + 1);
  return head.substr(0, second + 1);
}

}  // namespace nearmiss
