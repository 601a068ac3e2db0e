#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/recording.hpp"
#include "support/result.hpp"

namespace nearmiss {

/// A temporary folder with the recorders that the program holds, and for what they write.
class Recorders {
 public:
  using Environment = std::map<std::string, std::string>;

  /// By default it is among the system's temporary files.
  static Result<std::unique_ptr<Recorders>> unpack(const std::string& parent = {});
  explicit Recorders(std::string folder) : folder_(std::move(folder)) {}
  Recorders(const Recorders&) = delete;
  Recorders& operator=(const Recorders&) = delete;
  ~Recorders();

  /// The variables that switch them on in the run whose outcome counts.
  Environment environment(bool measures_noise, bool keeps_going) const;
  /// Without a recorder, a preloaded library sets the rounding direction.
  Environment environment_for(Probe probe, bool has_a_recorder) const;

  /// Adds the recorder to the GoogleTest and Catch2 tests that a command builds, unless their own
  /// `-I` finds the framework first. The build must not outlive this folder.
  void offer_the_header(Environment& environment) const;
  std::string python_folder() const { return folder_ + "/python"; }
  std::string header_folder() const { return folder_ + "/include"; }

  std::vector<std::string> written_files() const;

 private:
  std::string folder_;
};

/// Writes each text to its path in the folder, unless a file of that size is there.
MaybeError unpack_files(const std::filesystem::path& folder,
                        const std::map<std::string, std::string_view>& files);
/// pytest finds `pytest_NAME` there as it finds an installed plugin, and so starts as well without
/// it.
MaybeError unpack_plugin(const std::filesystem::path& folder, const std::string& name,
                         std::string_view code);

/// Puts the recorder for GoogleTest and Catch2 where builds find it again, and gives the
/// compiler's flag for it.
Result<std::string> flag_for_the_header();

}  // namespace nearmiss
