#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "fix/edit.hpp"

namespace nearmiss::fix {

using EditRounds = std::vector<std::vector<Edit>>;

/// The edits of earlier rounds, and the texts of their files.
class EditHistory {
 public:
  void record(Fixes round);
  const EditRounds& rounds() const { return rounds_; }

  /// Finds the edited statements again in files that something else has changed. One that was
  /// changed itself is no longer ours, and is forgotten.
  void follow(Project& project);

  /// The files without the edits of statements that were edited for these functions.
  std::vector<EditedFile> without_edits_for(Project& project,
                                            const std::set<uint64_t>& functions) const;
  /// Notes that one of those has been written.
  void forget(const EditedFile& file, const std::set<uint64_t>& functions);

  /// The files in which siblings of different rounds get the widest one's figure, each with the
  /// edits as they then are.
  using Revision = std::pair<EditedFile, std::vector<Edit>>;
  std::vector<Revision> with_siblings_alike(Project& project) const;
  /// Notes that one of those has been written.
  void revise(const EditedFile& file, const std::vector<Edit>& edits);

  /// One entry for each statement, at the line that it has now, with the factor of all rounds.
  std::vector<Edit> in_sum(Project& project) const;

 private:
  struct Texts {
    std::optional<std::string> unedited;  ///< Empty once our edits cannot be told from the user's.
    std::string last;
  };

  std::set<StatementId> statements_for(const std::set<uint64_t>& functions) const;
  void renumber(const source::File& old, const source::File& now);

  EditRounds rounds_;
  std::map<std::string, Texts> texts_;
};

}  // namespace nearmiss::fix
