#pragma once

#include <string>
#include <vector>

/// The manual page, made from the command line's definition so that the two cannot differ.
namespace nearmiss {

struct ManualEntry {
  std::string term;
  std::string text;
};

struct ManualCommand {
  std::string name;
  std::string description;
  std::vector<ManualEntry> options;
};

struct Manual {
  std::string version;
  std::string description;  ///< Paragraphs, with a blank line between them.
  std::vector<ManualCommand> commands;
};

std::string render_man_page(const Manual& manual);

}  // namespace nearmiss
