#pragma once

#include <string_view>

/// The shapes that CI systems put in front of a line. Each function removes its shape, and the one
/// space after it, from the front of `text`; where the shape is not there it changes nothing.
namespace nearmiss {

/// GitHub's `2026-01-14T08:10:09.3621462Z`. Most logs have it on every line, so it has a short cut.
inline bool consume_github_stamp(std::string_view& text) {
  constexpr size_t kLength = 28;
  if (text.size() < kLength || text[kLength - 1] != 'Z' || text[4] != '-' || text[10] != 'T' ||
      text[13] != ':' || text[19] != '.' || (text.size() > kLength && text[kLength] != ' ')) {
    return false;
  }
  text.remove_prefix(text.size() > kLength ? kLength + 1 : kLength);
  return true;
}

/// A date, a clock or elapsed seconds, bare or in brackets; also a bracketed step, rank or host.
bool consume_stamp(std::string_view& text);

/// GitLab's stream marker after the time stamp. `continues` says that the line before goes on here.
bool consume_gitlab_stream(std::string_view& text, bool& continues);

/// The tag of a stream that can interleave with others: CTest's `12:`, docker's `#12 3.456`,
/// Nix's `name>`, Compose's `name-1 |`. Returns its name, or nothing.
std::string_view consume_stream_tag(std::string_view& text);
/// A cheap test for Nix's and Compose's tags.
bool may_start_with_named_stream(std::string_view text);

/// Open MPI's `[1,0]<stderr>:` or torchrun's `[default0]:`, with no space after it. Returns what
/// names the rank, or nothing.
std::string_view consume_mpi_tag(std::string_view& text);

/// autopkgtest's seconds while they are padded to three digits, as in ` 27s`.
bool consume_padded_seconds(std::string_view& text);

/// A workflow tag such as `##[error]`. Returns its name, or nothing.
std::string_view consume_workflow_tag(std::string_view& text);

/// The `job<TAB>step<TAB>` columns of `gh run view --log`, if a time stamp follows. Returns both.
std::string_view consume_job_columns(std::string_view& text);

}  // namespace nearmiss
