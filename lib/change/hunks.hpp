#pragma once

#include <set>
#include <string>
#include <vector>

#include "change/git.hpp"
#include "change/scratch_copy.hpp"
#include "model/experiment.hpp"

namespace nearmiss::change {

/// Numbers of a change's edits. An edit is the least that can be applied or left out.
using Edits = std::set<size_t>;

/// Neighbouring lines that have changed. If as many come as go, each is an edit of its own.
struct Hunk {
  Edits edits;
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
  /// The earlier state with these edits made.
  Snapshot with(const Edits& applied) const;
  /// Of edits that are all of one hunk.
  ChangedLines describe(const Edits& edits) const;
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
  struct Edit {
    size_t file = 0;
    Part part = Part::lines;
    LineRange removed;
    LineRange added;
  };

  MaybeError find_changed_lines(const std::vector<size_t>& texts, const Git& git);
  void add_hunk(const Edit& whole);
  FileVersion file_with(size_t first_edit, size_t end_edit, const Edits& applied) const;

  Snapshot after_;
  std::vector<File> files_;
  std::vector<Edit> edits_;  ///< By file, and in the order of its lines.
  std::vector<Hunk> hunks_;
};

}  // namespace nearmiss::change
