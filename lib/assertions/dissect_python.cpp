// Python's tracebacks, as the interpreter prints them and in each of pytest's styles.

#include <algorithm>
#include <iterator>

#include "assertions/message.hpp"
#include "support/brackets.hpp"
#include "support/pattern.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

constexpr size_t kLongestSource = 2000;

size_t indent_of(std::string_view line) {
  return line.size() - trim_left(line).size();
}

bool is_error_line(std::string_view body) {
  return body == "E" || body.starts_with("E ");
}

bool starts_a_chain_link(std::string_view body) {
  return starts_with_any(body, {"During handling of the above", "The above exception was"});
}

/// `module.SomeError: text`, or the bare class.
bool is_exception_line(std::string_view body, bool is_outdented) {
  const std::string_view path = consume_while(body, [](char c) { return is_word(c) || c == '.'; });
  const std::string_view name = after_last(path, ".");
  if (name.empty() || !(body.empty() || body.front() == ':')) return false;
  return name.ends_with("Error") || name.ends_with("Exception") ||
         (is_outdented && is_upper(name.front()));
}

void extend_source(std::string& source, std::string_view body) {
  const bool is_underline = body.find_first_not_of("^~") == kNotFound;
  if (is_underline || body.starts_with("...<") || source.size() > kLongestSource) return;
  source.append(source.empty() ? "" : "\n").append(body);
}

/// A tensor's text is long; what matters in it is the device and the dtype at its end.
std::string abridged(std::string_view value) {
  constexpr size_t kKept = 60;
  std::string line = one_line(value);
  if (line.size() <= kKept) return is_plain(line) ? std::move(line) : printable(line);
  const size_t attributes = std::min(find_last(line, "device="), find_last(line, "dtype="));
  if (attributes == kNotFound) return printable(shorten(line, kKept));
  return printable(std::string(kCutMark) + shorten(line.substr(attributes), kKept));
}

class TraceReader {
 public:
  explicit TraceReader(std::string_view text) : lines_(split(text, "\n")) {
    for (const std::string_view line : lines_) {
      if (margin_ == 0 && from_pytest_) break;
      const std::string_view body = trim_left(line);
      if (body.empty()) continue;
      margin_ = std::min(margin_, line.size() - body.size());
      from_pytest_ = from_pytest_ || is_error_line(trim_right(body));
    }
    parts_.is_chain = true;
    parts_.messages.emplace_back();
  }

  MessageParts read() && {
    for (size_t i = 0; i < lines_.size(); i = end_of_example(i + 1))
      read_line(lines_[i], trim(lines_[i]));
    end_arguments();
    end_link();
    if (parts_.test.empty()) parts_.test = test_in_frames();
    if (!has_exception_ && !from_pytest_) {
      message().text = unclaimed_;
      message().is_plain_output = true;
    }
    if (parts_.messages.size() > 1 && message().text.empty()) parts_.messages.pop_back();
    return std::move(parts_);
  }

 private:
  Message& message() { return parts_.messages.back(); }

  /// The docstrings of assertion functions show failures, with `...` in place of the frames.
  size_t end_of_example(size_t at) const {
    if (at + 2 >= lines_.size() || !trim_right(lines_[at + 1]).ends_with("...") ||
        !trim_left(lines_[at]).starts_with("Traceback") || trim(lines_[at + 1]) != "..." ||
        !trim_left(lines_[at - 1]).starts_with(">>> ")) {
      return at;
    }
    while (at < lines_.size() && !starts_with_any(trim_left(lines_[at]), {">>> ", R"(""")"})) ++at;
    return at;
  }

  void read_line(std::string_view line, std::string_view body) {
    const bool is_error = is_error_line(body);
    if (starts_with_any(is_error ? trim_left(body.substr(1)) : body, {"python ", "PYTORCH_"}))
      read_repro_command(body);
    if (starts_a_chain_link(body) || body.starts_with("Traceback (most recent")) {
      end_link();
      if (!message().text.empty()) parts_.messages.emplace_back();
    } else if (from_pytest_ && is_error) {
      read_error_line(body.substr(1));
    } else if (in_message_) {
      message().text.append(line) += '\n';
    } else if (read_native_frame(line, body) || read_pytest_frame(body)) {
      end_arguments();
    } else if (!from_pytest_ && is_exception_line(body, indent_of(line) < frame_indent_)) {
      in_message_ = has_exception_ = true;
      parts_.is_failure = parts_.is_failure || contains(before(body, ":"), "Assertion");
      message().text.append(body) += '\n';
    } else {
      read_echo(line, body);
    }
  }

  void read_error_line(std::string_view text) {
    end_arguments();
    if (message().text.empty()) error_indent_ = indent_of(text);
    message().text.append(text.substr(std::min(error_indent_, indent_of(text)))) += '\n';
    has_exception_ = parts_.is_failure = true;
    source_follows_ = in_statement_ = in_listing_ = false;
  }

  /// PyTorch prints the command that runs the failing test alone.
  void read_repro_command(std::string_view body) {
    static const Pattern kRepro(R"(\bpython \S+\.py (?:-k )?((?:\w+\.)?test\w+)$)");
    if (const Match match = kRepro.find(body)) parts_.test = match[1];
  }

  bool read_native_frame(std::string_view line, std::string_view body) {
    if (!consume(body, "File \"")) return false;
    std::string_view rest = after(body, "\", line ");
    const uint64_t number = parse_count(consume_while(rest, is_digit)).value_or(0);
    message().frames.push_back(
        {std::string(before(body, "\"")), number, std::string(after(rest, " in ")), ""});
    frame_indent_ = indent_of(line);
    source_follows_ = true;
    return true;
  }

  /// `a.py:12: in f` stands above its source; in the long style `a.py:12:` stands below it.
  bool read_pytest_frame(std::string_view body) {
    // The search starts behind a Windows drive, and behind pytest's `\\?\` before that.
    const size_t colon = body.find(':', body.starts_with('\\') ? 6 : 2);
    const std::string_view path = body.substr(0, colon);
    if (colon == kNotFound || !(path.ends_with(".py") || path.ends_with(".pyx")) ||
        body.starts_with('>'))
      return false;
    std::string_view rest = body.substr(colon + 1);
    const auto number = parse_count(consume_while(rest, is_digit));
    if (!number || !consume(rest, ":") || contains_any(body.substr(0, colon), {"# ", "\"", "= "})) {
      return false;
    }
    source_follows_ = consume(rest, " in ");
    if (!source_follows_ && contains(trim(rest), " ")) return false;  // a warning
    Frame frame = source_follows_ ? Frame{.function = std::string(rest)} : std::move(listed_);
    frame.file = body.substr(0, colon);
    frame.line = *number;
    message().frames.push_back(std::move(frame));
    listed_ = {};
    in_statement_ = in_listing_ = false;
    return true;
  }

  /// Source and arguments, as pytest echoes them.
  void read_echo(std::string_view line, std::string_view body) {
    if (source_follows_ && !body.empty() && !body.starts_with("_ _")) {
      extend_source(message().frames.back().source, body);
      return;
    }
    source_follows_ = false;
    if (!has_exception_ && !from_pytest_) unclaimed_.append(line) += '\n';
    if (body.starts_with("> ")) {
      listed_.source = trim_left(body.substr(1));
      in_statement_ = in_listing_ = true;
    } else if (in_statement_) {
      in_statement_ = !body.empty();
      if (in_statement_) extend_source(listed_.source, body);
    } else if (consume(body, "def ") || consume(body, "async def ")) {
      if (listed_.function.empty()) listed_.function = before(body, "(");
      in_listing_ = true;
    } else if (body.starts_with('@')) {
      in_listing_ = true;
    } else if (!in_listing_) {
      read_arguments(line, body);
    }
  }

  void read_arguments(std::string_view line, std::string_view body) {
    const size_t equals = indent_of(line) == margin_ ? body.find(" = ") : kNotFound;
    if (equals != kNotFound && is_identifier(trim(body.substr(0, equals)))) {
      end_arguments();
      arguments_ = body;
    } else if (!arguments_.empty() && indent_of(line) > margin_ && !arguments_.ends_with(')') &&
               arguments_.size() < kLongestSource) {
      // Of a tensor's rows, only the brackets matter.
      const auto is_bracket = [](char c) { return c == '[' || c == ']' || c == ')'; };
      if (contains(body, "=")) {
        arguments_ += body;
      } else {
        std::ranges::copy_if(body, std::back_inserter(arguments_), is_bracket);
      }
    }
  }

  void end_arguments() {
    constexpr size_t kMostArguments = 24;
    if (arguments_.empty()) return;
    for (const std::string_view part : split_outside_brackets(arguments_, ", ")) {
      const size_t equals = part.find(" = ");
      const std::string_view name = trim(part.substr(0, equals));
      const auto is_same = [&](const Argument& known) { return known.name == name; };
      if (equals == kNotFound || !is_identifier(name) || name == "self" ||
          parts_.arguments.size() == kMostArguments ||
          std::ranges::any_of(parts_.arguments, is_same)) {
        continue;
      }
      parts_.arguments.push_back({std::string(name), abridged(part.substr(equals + 3))});
    }
    arguments_.clear();
  }

  /// A paste may end before the location that belongs under its source.
  void end_link() {
    if (!listed_.source.empty() || listed_.function.starts_with("test")) {
      message().frames.push_back(std::move(listed_));
    }
    listed_ = {};
    in_message_ = source_follows_ = in_statement_ = in_listing_ = false;
  }

  std::string test_in_frames() const {
    for (const Message& link : parts_.messages) {
      for (const Frame& frame : link.frames) {
        const std::string_view function = after_last(before(frame.function, "["), ".");
        if (function.starts_with("test") && !is_framework_file(frame.file)) {
          return frame.function;
        }
      }
    }
    return {};
  }

  std::vector<std::string_view> lines_;
  size_t margin_ = kNotFound;
  bool from_pytest_ = false;
  MessageParts parts_;

  Frame listed_;  ///< The frame whose source is being listed.
  std::string arguments_;
  std::string unclaimed_;
  size_t frame_indent_ = 0;
  size_t error_indent_ = 0;
  bool has_exception_ = false;
  bool in_message_ = false;
  bool in_listing_ = false;
  bool in_statement_ = false;
  bool source_follows_ = false;
};

}  // namespace

MessageParts dissect_python(std::string_view text) {
  return TraceReader(text).read();
}

}  // namespace nearmiss
