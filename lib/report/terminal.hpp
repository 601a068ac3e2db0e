#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nearmiss {

/// Lines for a terminal: at most 100 columns, and no text that could steer it or a workflow.
class TerminalLines {
 public:
  static constexpr size_t kWidth = 100;
  // Select Graphic Rendition parameters.
  static constexpr std::string_view kBold = "1";
  static constexpr std::string_view kDim = "2";
  static constexpr std::string_view kCode = "36";

  explicit TerminalLines(bool has_colour) : has_colour_(has_colour) {}

  /// Wraps at spaces, though not between a number and its unit, and a long name between its parts.
  void write(size_t indent, std::string_view text, std::string_view style = {}, size_t hanging = 0);
  /// A log's lines with their indentation, each cut to the width.
  void quote(size_t indent, std::string_view lines, std::string_view style = kDim);
  /// Aligned columns, each row on one line; the first row is the head. The first column gives way.
  void write_table(std::vector<std::vector<std::string>> rows);
  void skip() { text_ += '\n'; }
  void append(const TerminalLines& more) { text_ += more.text_; }

  size_t count() const;
  std::string text() && { return std::move(text_); }

 private:
  void add(size_t indent, std::string_view line, std::string_view style);

  bool has_colour_;
  std::string text_;
};

}  // namespace nearmiss
