#include "fix/write/formatter.hpp"

#include <algorithm>
#include <filesystem>

#include "fix/write/operands.hpp"
#include "support/command.hpp"
#include "support/limits.hpp"
#include "support/pattern.hpp"

namespace nearmiss::fix {
namespace {

using Words = std::vector<std::string>;
using OwnedFile = std::unique_ptr<const source::File>;

/// The command for a formatter that the checkout configures, or for rustfmt; else empty.
Words formatter_for(source::Checkout& checkout, const source::File& file) {
  const auto whole = [&](const std::string& path) {
    return std::filesystem::absolute(checkout.root() + "/" + path).string();
  };
  const auto nearest = [&](Literals names) {
    for (const std::string_view name : names) {
      const std::vector<std::string> paths = checkout.paths_above(file.path, name);
      if (!paths.empty()) return whole(paths.front());
    }
    return std::string();
  };
  if (file.language == Language::cpp) {
    if (nearest({".clang-format", "_clang-format"}).empty()) return {};
    return {"clang-format", "--assume-filename=" + whole(file.path)};
  }
  if (file.language == Language::python) {
    const auto project_with = [&](std::string_view section) {
      const std::vector<std::string> texts = checkout.texts_above(file.path, "pyproject.toml");
      return !texts.empty() && contains(texts.front(), section);
    };
    if (project_with("[tool.black]"))
      return {"black", "--quiet", "--config", nearest({"pyproject.toml"}), "-"};
    if (!project_with("[tool.ruff") && nearest({"ruff.toml", ".ruff.toml"}).empty()) return {};
    return {"ruff", "format", "--no-cache", "--stdin-filename", whole(file.path), "-"};
  }
  static const Pattern kEdition(R"re((?m)^edition *= *["'](\d+))re");
  const std::string manifests = join(checkout.texts_above(file.path, "Cargo.toml"), "\n");
  const Match edition = kEdition.find(manifests);
  Words words{"rustfmt", "--edition", std::string(edition ? edition[1] : "2021")};
  if (const std::string path = nearest({"rustfmt.toml", ".rustfmt.toml"}); !path.empty())
    words.insert(words.end(), {"--config-path", path});
  return words;
}

OwnedFile read_like(const source::File& file, std::string text) {
  auto read = source::read_file(file.path, std::move(text), file.language);
  const bool is_alike =
      read && (*read)->outline.statement_count() == file.outline.statement_count();
  return is_alike ? std::move(*read) : nullptr;
}

/// It runs outside the checkout, where rustup would start any program that a file names.
OwnedFile formatted(const Words& formatter, const source::File& file) {
  const Result<CommandResult> result = run_command({.text = shell_words(formatter) + " 2>/dev/null",
                                                    .folder = "/",
                                                    .time_limit = std::chrono::seconds(10),
                                                    .input = file.text});
  if (!result || result->end != CommandResult::End::by_itself || result->status != 0)
    return nullptr;
  // rustfmt answers with line feeds alone, whatever it reads.
  const std::string text = replace_all(result->last_bytes(2 * limits::kSourceBytes), "\r\n", "\n");
  return read_like(file, replace_all(text, "\n", file.line_ending()));
}

bool agree_on(size_t number, const source::File& one, const source::File& other) {
  const source::Span a = one.outline.statement(number);
  const source::Span b = other.outline.statement(number);
  return a.text() == b.text() && one.indent_at(a.offset()) == other.indent_at(b.offset());
}

/// Up to a tenth of the statements may differ, as under another release of the formatter.
bool keeps_to_its_formatter(const source::File& file, const source::File& as_formatted) {
  size_t differing = 0;
  for (size_t i = 0; i < file.outline.statement_count(); ++i)
    differing += agree_on(i, file, as_formatted) ? 0 : 1;
  return differing * 10 <= file.outline.statement_count();
}

}  // namespace

EditedFile with_formatting(source::Checkout& checkout, const source::File& file,
                           EditedFile edited) {
  const Words formatter = formatter_for(checkout, file);
  const OwnedFile plain = formatter.empty() ? nullptr : read_like(file, edited.after);
  if (!plain) return edited;
  std::vector<size_t> numbers;
  for (size_t i = 0; i < file.outline.statement_count(); ++i) {
    // A statement that fits its line stays so, unless rustfmt has its say or a tab is wide.
    const source::Span statement = plain->outline.statement(i);
    if (!agree_on(i, file, *plain) &&
        (file.language == Language::rust || statement.line() != statement.last_line() ||
         contains(plain->indent_at(statement.offset()), "\t")))
      numbers.push_back(i);
  }
  const OwnedFile after = numbers.empty() ? nullptr : formatted(formatter, *plain);
  if (!after) return edited;
  std::erase_if(numbers, [&](size_t i) { return agree_on(i, *plain, *after); });
  const OwnedFile before = numbers.empty() ? nullptr : formatted(formatter, file);
  if (!before || !keeps_to_its_formatter(file, *before)) return edited;

  std::ranges::stable_sort(numbers, {},
                           [&](size_t i) { return plain->outline.statement(i).begin; });
  std::vector<TextEdit> edits;
  for (const size_t i : numbers) {
    const source::Span statement = plain->outline.statement(i);
    const bool is_inside_the_last =
        !edits.empty() && statement.offset() < edits.back().offset + edits.back().length;
    if (!is_inside_the_last && agree_on(i, file, *before))
      edits.push_back(replacing(statement, std::string(after->outline.statement(i).text())));
  }
  edited.after = apply_edits(plain->text, edits);
  return edited;
}

}  // namespace nearmiss::fix
