#include "change/hunks.hpp"

#include <span>

#include <fmt/format.h>

#include "change/file_kinds.hpp"
#include "support/limits.hpp"
#include "support/lists.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss::change {
namespace {

using Kind = FileVersion::Kind;

bool has_lines(const FileVersion& file) {
  return (file.kind == Kind::plain || file.kind == Kind::executable) && is_text(file.content) &&
         file.content.size() <= limits::kSourceBytes;
}

/// Where the line that is `count` lines on starts; the text's end if there is none.
size_t skip_lines(std::string_view text, size_t at, size_t count) {
  for (; count > 0 && at < text.size(); --count)
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  return at;
}

std::string_view lines_in(std::string_view text, size_t begin, size_t end) {
  const size_t start = skip_lines(text, 0, begin);
  return text.substr(start, skip_lines(text, start, end - begin) - start);
}

size_t count_lines(std::string_view text) {
  return static_cast<size_t>(std::ranges::count(text, '\n')) +
         (text.empty() || text.ends_with('\n') ? 0 : 1);
}

bool are_imports(std::string_view lines) {
  static const Pattern kImport(R"(^\s*(?:$|import |from \S+ import |#\s*include|(?:pub )?use ))");
  return std::ranges::all_of(split(lines, "\n"),
                             [](std::string_view line) { return kImport.occurs_in(line); });
}

std::string without_names(std::string_view code) {
  static const Pattern kName(R"(\b[A-Za-z_]\w*|\s+)");
  return kName.replace_all(code, "");
}

/// The first lines of each side, without the indentation that they share.
std::string short_diff(std::string_view removed, std::string_view added) {
  constexpr size_t kShown = 4;
  constexpr size_t kLongestLine = 240;
  std::array sides{split(removed, "\n"), split(added, "\n")};
  size_t indent = kNotFound;
  for (std::vector<std::string_view>& lines : sides) {
    std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
    const auto is_code = [](std::string_view line) {
      return !starts_with_any(trim_left(line), {"# ", "//", "/*", "* "});
    };
    if (lines.size() > kShown) prefer(lines, is_code);
    for (const std::string_view line : lines)
      indent = std::min(indent, line.size() - trim_left(line).size());
  }
  std::vector<std::string> shown;
  for (const std::vector<std::string_view>& lines : sides) {
    const char sign = &lines == sides.data() ? '-' : '+';
    const size_t count = lines.size() <= kShown ? lines.size() : kShown - 1;
    for (const std::string_view line : std::span(lines).first(count)) {
      shown.push_back(fmt::format(
          "{} {}", sign, printable(shorten(trim_right(line.substr(indent)), kLongestLine))));
    }
    if (count < lines.size()) shown.push_back(fmt::format("{} {}", sign, kCutMark));
  }
  return join(shown, "\n");
}

}  // namespace

Result<Change> Change::between(const Snapshot& before, const Snapshot& after, ScratchCopy& copy,
                               const Git& git) {
  Change change;
  change.after_ = after;
  std::set<std::string> names;
  for (const Snapshot* state : {&before, &after}) {
    for (const auto& [name, file] : *state) names.insert(name);
  }
  std::vector<size_t> texts;
  for (const std::string& name : names) {
    const File file{name, copy.version_in(before, name), copy.version_in(after, name)};
    if (file.before == file.after) continue;
    if (has_lines(file.before) && has_lines(file.after)) texts.push_back(change.files_.size());
    change.files_.push_back(file);
  }
  if (const MaybeError error = change.find_changed_lines(texts, git)) return *error;
  return change;
}

MaybeError Change::find_changed_lines(const std::vector<size_t>& texts, const Git& git) {
  // Under their numbers, no file's name needs quoting.
  const fs::path folder = git.notes() / "diff";
  for (const char* side : {"a", "b"}) fs::create_directories(folder / side);
  for (const size_t file : texts) {
    write_bytes(folder / "a" / std::to_string(file), files_[file].before.content);
    write_bytes(folder / "b" / std::to_string(file), files_[file].after.content);
  }
  const Result<std::string> diff = git.in(folder).output(
      {"-c", "core.autocrlf=false", "diff", "--no-index", "--unified=0", "--inter-hunk-context=0",
       "--text", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "a", "b"},
      {.highest_status = 1});
  fs::remove_all(folder);
  if (!diff) return diff.error();

  static const Pattern kHead(R"(^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@)");
  const auto range_of = [](std::string_view first, std::string_view count) {
    const size_t lines = parse_count(count).value_or(1);
    // An empty range names the line before it.
    const size_t begin = parse_count(first).value_or(1) - (lines == 0 ? 0 : 1);
    return LineRange{begin, begin + lines};
  };
  std::vector<std::vector<Piece>> by_file(files_.size());
  size_t file = 0;
  for (const std::string_view line : split(*diff, "\n")) {
    if (line.starts_with("diff --git ")) file = parse_count(after_last(line, "/")).value_or(0);
    if (const Match head = kHead.find(line))
      by_file.at(file).push_back(
          {file, Part::lines, range_of(head[1], head[2]), range_of(head[3], head[4])});
  }
  for (file = 0; file < files_.size(); ++file) {
    const auto& [name, before, after] = files_[file];
    if (!std::ranges::binary_search(texts, file)) {
      const auto all_of = [](const FileVersion& it) {
        return LineRange{0, has_lines(it) ? count_lines(it.content) : 0};
      };
      add_hunk({file, Part::whole_file, all_of(before), all_of(after)});
    } else if (before.path != after.path || before.kind != after.kind) {
      add_hunk({file, Part::name_and_mode});
    }
    for (const Piece& piece : by_file[file]) add_hunk(piece);
  }
  return std::nullopt;
}

void Change::add_hunk(const Piece& whole) {
  const File& file = files_[whole.file];
  const std::string_view text = file.after.content;
  const std::string_view removed =
      lines_in(file.before.content, whole.removed.begin, whole.removed.end);
  const std::string_view added = lines_in(text, whole.added.begin, whole.added.end);
  const bool is_of_lines = whole.part == Part::lines;
  Hunk& hunk = hunks_.emplace_back(Hunk{
      .file = file.name,
      .is_in_a_test = is_test_code(file.name, text, skip_lines(text, 0, whole.added.begin)),
      .only_imports = whole.part != Part::whole_file && are_imports(removed) && are_imports(added),
      .only_renames = is_of_lines && without_names(removed) == without_names(added)});
  const size_t count = whole.added.end - whole.added.begin;
  const bool is_line_for_line = is_of_lines && count == whole.removed.end - whole.removed.begin;
  for (size_t i = 0; i < (is_line_for_line ? count : 1); ++i) {
    hunk.pieces.insert(pieces_.size());
    Piece& piece = pieces_.emplace_back(whole);
    if (!is_line_for_line) continue;
    piece.removed = {whole.removed.begin + i, whole.removed.begin + i + 1};
    piece.added = {whole.added.begin + i, whole.added.begin + i + 1};
  }
}

FileVersion Change::file_with(size_t first_piece, size_t end_piece, const Pieces& applied) const {
  const auto& [name, before, after] = files_[pieces_[first_piece].file];
  if (pieces_[first_piece].part == Part::whole_file)
    return applied.contains(first_piece) ? after : before;
  FileVersion file{before.path, before.kind};
  // Each text is walked once: a line's number, and where it starts.
  std::pair<size_t, size_t> in_before;
  std::pair<size_t, size_t> in_after;
  const auto up_to = [](std::string_view text, std::pair<size_t, size_t>& place, size_t line) {
    const size_t start = place.second;
    place = {line, skip_lines(text, start, line - place.first)};
    return text.substr(start, place.second - start);
  };
  for (auto i = applied.lower_bound(first_piece); i != applied.end() && *i < end_piece; ++i) {
    const Piece& piece = pieces_[*i];
    if (piece.part == Part::name_and_mode) {
      file = {after.path, after.kind};
      continue;
    }
    file.content += up_to(before.content, in_before, piece.removed.begin);
    up_to(before.content, in_before, piece.removed.end);
    up_to(after.content, in_after, piece.added.begin);
    // The old last line may have had no end.
    if (!file.content.empty() && !file.content.ends_with('\n')) file.content += '\n';
    file.content += up_to(after.content, in_after, piece.added.end);
  }
  file.content += before.content.substr(in_before.second);
  return file;
}

std::vector<std::string> Change::files() const {
  std::vector<std::string> names;
  names.reserve(hunks_.size());
  for (const Hunk& hunk : hunks_) names.push_back(hunk.file);
  sort_and_drop_repeats(names);
  return names;
}

Snapshot Change::with(const Pieces& applied) const {
  Snapshot state = after_;
  for (size_t first = 0, end = 0; first < pieces_.size(); first = end) {
    while (end < pieces_.size() && pieces_[end].file == pieces_[first].file) ++end;
    state[files_[pieces_[first].file].name] = file_with(first, end, applied);
  }
  return state;
}

ChangedLines Change::describe(const Pieces& pieces) const {
  const Piece& first = pieces_[*pieces.begin()];
  const Piece& last = pieces_[*pieces.rbegin()];
  const auto& [name, before, after] = files_[first.file];
  std::string removed;
  std::string added;
  for (const size_t i : pieces) {
    removed += lines_in(before.content, pieces_[i].removed.begin, pieces_[i].removed.end);
    added += lines_in(after.content, pieces_[i].added.begin, pieces_[i].added.end);
  }
  if (first.part == Part::name_and_mode) {
    const auto entry = [](const FileVersion& it) {
      return fmt::format("(the {}file {})", it.kind == Kind::executable ? "executable " : "",
                         it.path);
    };
    removed = entry(before);
    added = entry(after);
  }
  const bool only_removes = first.added.begin == last.added.end;
  const size_t line = std::max<size_t>(first.added.begin + (only_removes ? 0 : 1), 1);
  const size_t end = std::min(last.added.end + (only_removes ? 1 : 0), count_lines(after.content));
  return {printable(name), line, std::max(line, end), short_diff(removed, added),
          is_test_code(name, after.content, skip_lines(after.content, 0, first.added.begin))};
}

bool Change::touches(const ChangedLines& lines) const {
  return std::ranges::any_of(hunks_, [&](const Hunk& hunk) {
    if (printable(hunk.file) != lines.file) return false;
    const ChangedLines own = describe(hunk.pieces);
    return own.line <= lines.end_line && lines.line <= own.end_line;
  });
}

ChangedLines Change::followed(ChangedLines lines) const {
  const auto follow = [&](uint64_t line, bool is_the_end) {
    uint64_t moved = line;
    for (const Piece& piece : pieces_) {
      if (files_[piece.file].name != lines.file || piece.part == Part::name_and_mode ||
          piece.removed.begin >= line)
        continue;
      const bool is_replaced = line <= piece.removed.end;
      moved = is_replaced ? (is_the_end ? piece.added.end : piece.added.begin + 1)
                          : line - piece.removed.end + piece.added.end;
    }
    return moved;
  };
  lines.end_line = follow(lines.end_line, true);
  lines.line = follow(lines.line, false);
  lines.end_line = std::max(lines.end_line, lines.line);
  return lines;
}

}  // namespace nearmiss::change
