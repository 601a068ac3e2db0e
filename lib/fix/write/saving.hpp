#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fix/write/rewrite.hpp"
#include "support/helper_process.hpp"
#include "support/tell.hpp"

/// Puts edits into the checkout, and takes them out again. What the user has saved stays.
namespace nearmiss::fix {

/// Makes the change in the file as it is now. After an error, the file is as it was.
MaybeError write_edit(const std::string& root, const EditedFile& change);

/// The same for a file that tests have just read, or will read at once.
MaybeError write_edit_between_runs(const std::string& root, const EditedFile& change);

/// Edits that no run has confirmed. If the process ends while this lives, by whatever signal or
/// for lack of memory, a helper process takes them back.
class OpenRound {
 public:
  OpenRound(std::string root, const std::vector<EditedFile>& files, Tell tell);
  OpenRound(const OpenRound&) = delete;
  OpenRound& operator=(const OpenRound&) = delete;
  /// Leaves the files as they are.
  ~OpenRound();

  /// Stops at the first file that fails.
  MaybeError write();
  /// One error for each file that keeps its edits; it names their lines.
  std::vector<Error> take_back() const;

 private:
  std::string root_;
  const std::vector<EditedFile>& files_;
  Tell tell_;
  std::unique_ptr<HelperProcess> watcher_;
};

}  // namespace nearmiss::fix
