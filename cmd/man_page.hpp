#pragma once

#include <string>
#include <vector>

/// The manual page. Like the completions, it is made from the command line's definition so that the
/// two cannot differ.
namespace nearmiss {

struct ManualEntry {
  std::string term;
  std::string text;
};

struct ManualOption {
  std::vector<std::string> names;
  std::string value;  ///< "FILE"; empty for a flag.
  std::string text;
  std::vector<std::string> choices;

  bool is_named() const { return names.front().starts_with('-'); }
};

struct ManualCommand {
  std::string name;
  std::string description;
  std::string operands;  ///< What follows its options: "[INPUT...]".
  std::vector<ManualOption> options;
};

struct Manual {
  std::string version;
  std::string description;  ///< Paragraphs, with a blank line between them.
  std::vector<ManualCommand> commands;
};

std::string render_man_page(const Manual& manual);

}  // namespace nearmiss
