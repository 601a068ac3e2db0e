#include "sources.hpp"

#include "diagnostics.hpp"
#include "evidence/merge.hpp"
#include "github/run_logs.hpp"
#include "support/unicode.hpp"

namespace nearmiss {
namespace {

Evidence read_url(const Input& input, const Families& families, const AnalysisOptions& options) {
  // Downloads mostly wait, so their number does not follow the cores'.
  constexpr size_t kDownloads = 4;
  const auto address = github::parse_run_url(input.path, github::Environment::of_process());
  const Result<github::Client> client = connect(options);
  if (!address || !client) {
    const Error& cause = client ? address.error() : client.error();
    return {.errors = {printable(github::public_part_of(input.path) + ": " + cause.message)}};
  }
  Progress progress;
  return github::read_run(*client, *address, families,
                          {input.label, options.jobs > 0 ? options.jobs : kDownloads,
                           [&](size_t bytes) { progress.add(bytes); },
                           [&](size_t done, size_t total) { progress.count_jobs(done, total); }});
}

}  // namespace

Result<github::Client> connect(const AnalysisOptions& options) {
  return github::Client::create(github::Environment::of_process(),
                                {options.timeout_seconds, options.retries, report_note});
}

Evidence read_sources(const std::vector<Input>& inputs, const Families& families,
                      const AnalysisOptions& options) {
  std::vector<Evidence> parts;
  std::vector<Input> files;
  for (const Input& input : inputs) {
    if (github::is_url(input.path)) {
      parts.push_back(read_url(input, families, options));
    } else {
      files.push_back(input);
    }
  }
  Progress progress;
  parts.push_back(read_inputs(files, families, [&](size_t bytes) { progress.add(bytes); }));
  return parts.size() == 1 ? std::move(parts.front()) : merge(std::move(parts));
}

}  // namespace nearmiss
