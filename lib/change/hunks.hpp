#pragma once

#include <set>
#include <string>
#include <vector>

#include "change/git.hpp"
#include "change/scratch_copy.hpp"
#include "model/experiment.hpp"

namespace nearmiss::change {

/// Numbers of a change's pieces. A piece is the least that can be applied or left out.
using Pieces = std::set<size_t>;

/// Neighbouring lines that have changed. If as many come as go, each line is a piece.
struct Hunk {
  Pieces pieces;
  std::string file;
  bool is_in_a_test = false;
  bool only_imports = false;  ///< Or it only renames the file.
  bool only_renames = false;  ///< Its lines differ in nothing but names.
};

/// The difference between two states of the checkout, any part of which can be applied.
class Change {
 public:
  static Result<Change> between(const Snapshot& before, const Snapshot& after, ScratchCopy& copy,
                                const Git& git);

  const std::vector<Hunk>& hunks() const { return hunks_; }
  /// The names of those that have hunks, sorted.
  std::vector<std::string> files() const;
  /// The earlier state with these pieces applied.
  Snapshot with(const Pieces& applied) const;
  /// Of pieces that are all of one hunk.
  ChangedLines describe(const Pieces& pieces) const;
  /// Whether some of these lines of the later state are changed ones.
  bool touches(const ChangedLines& lines) const;
  /// The lines of the later state that these of the earlier one have become.
  ChangedLines followed(ChangedLines lines) const;

 private:
  struct File {
    std::string name;
    FileVersion before;
    FileVersion after;
  };
  /// Counted from 0, and without the end.
  struct LineRange {
    size_t begin = 0;
    size_t end = 0;
  };
  enum class Part : uint8_t { lines, name_and_mode, whole_file };
  struct Piece {
    size_t file = 0;
    Part part = Part::lines;
    LineRange removed;
    LineRange added;
  };

  MaybeError find_changed_lines(const std::vector<size_t>& texts, const Git& git);
  void add_hunk(const Piece& whole);
  FileVersion file_with(size_t first_piece, size_t end_piece, const Pieces& applied) const;

  Snapshot after_;
  std::vector<File> files_;
  std::vector<Piece> pieces_;  ///< By file, and in the order of its lines.
  std::vector<Hunk> hunks_;
};

}  // namespace nearmiss::change
