#include "github/run_logs.hpp"

#include <fmt/format.h>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace nearmiss::github {
namespace {

std::string explain_for_logs(const ApiError& refusal) {
  if (refusal.cause == ApiErrorKind::gone)
    return "the logs have expired or were deleted (HTTP 410); GitHub keeps them 90 days by default";
  if (refusal.cause == ApiErrorKind::forbidden)
    return refusal.message + "; reading logs needs `actions: read`";
  return refusal.message;
}

MaybeApiError request_jobs(const Client& client, const RunAddress& address,
                           std::vector<Job>& jobs) {
  const std::string actions = "/repos/" + address.repository + "/actions";
  if (address.job != 0) {
    return client.get(fmt::format("{}/jobs/{}", actions, address.job),
                      [&](std::string_view json) -> MaybeError {
                        Result<Job> job = parse_job(json);
                        if (!job) return job.error();
                        if (job->status != "completed")
                          return Error{"the job has not finished, so it has no log yet"};
                        jobs.push_back(std::move(*job));
                        return std::nullopt;
                      });
  }
  const std::string jobs_of =
      address.attempt == 0 ? "jobs" : fmt::format("attempts/{}/jobs", address.attempt);
  return client.list(fmt::format("{}/runs/{}/{}", actions, address.run, jobs_of), parse_jobs, jobs);
}

bool must_have_log(const Job& job) {
  return !job.never_ran && job.conclusion != "cancelled";
}

}  // namespace

std::string RunLogs::name() const {
  return fmt::format("{} {} of {}", address_.job == 0 ? "run" : "job",
                     address_.job == 0 ? address_.run : address_.job, address_.repository);
}

std::string RunLogs::name_of(const Job& job) const {
  return printable(fmt::format("run {}/job {}/{}", address_.run, job.id,
                               replace_all(one_line(job.name), "/", "_")));
}

MaybeError RunLogs::list_jobs(std::vector<Job>& jobs) {
  const MaybeApiError refusal = request_jobs(client_, address_, jobs);
  if (!refusal) return std::nullopt;
  was_denied_ = refusal->is_denial();
  return Error{printable(name() + ": " + explain_for_logs(*refusal))};
}

MaybeError RunLogs::download(const Job& job, const Client::BodyReader& read) {
  const std::string path =
      fmt::format("/repos/{}/actions/jobs/{}/logs", address_.repository, job.id);
  bool is_missing = false;
  const MaybeApiError last = client_.with_retries([&] {
    MaybeApiError refusal = client_.download_once(path, read);
    is_missing = refusal && refusal->cause == ApiErrorKind::not_found;
    // A log can appear some seconds after its job ends. One such wait serves all jobs.
    if (is_missing && must_have_log(job) && !has_waited_in_vain_)
      refusal = ApiError{ApiErrorKind::interrupted, name_of(job) + ": the log is not there yet"};
    return refusal;
  });
  if (!last) return std::nullopt;
  if (is_missing && !must_have_log(job)) {
    client_.note(name_of(job) + ": passed over, as it was cancelled or never ran and has no log");
    return std::nullopt;
  }
  if (is_missing) {
    has_waited_in_vain_ = true;
    return Error{name_of(job) + ": the log was not found (HTTP 404)"};
  }
  const ApiErrorKind cause = last->cause;
  if (last->is_denial()) was_denied_ = true;
  if (cause == ApiErrorKind::bad_token || cause == ApiErrorKind::forbidden ||
      cause == ApiErrorKind::rate_limited)
    is_shut_out_ = true;
  return Error{printable(name_of(job) + ": " + explain_for_logs(*last))};
}

}  // namespace nearmiss::github
