#include "github/comment.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "github/payloads.hpp"
#include "support/text.hpp"

namespace nearmiss::github {
namespace {

constexpr const char* kWorkflowLogin = "github-actions[bot]";
constexpr std::string_view kMarkerStart = "<!-- nearmiss";

class Publisher {
 public:
  Publisher(const Client& client, const Draft& draft)
      : client_(client),
        draft_(draft),
        issues_("/repos/" + draft.repository + "/issues"),
        thread_(fmt::format("{}/{}/comments", issues_, draft.pull_request)),
        author_(draft.author) {}

  MaybeApiError publish() {
    if (MaybeApiError refusal = look_for_own()) return refusal;
    if (own_ && trim(own_->body) == trim(draft_.body)) return done("the comment is up to date");
    if (own_) {
      MaybeApiError refusal = client_.with_retries(
          [&] { return write("PATCH", fmt::format("{}/comments/{}", issues_, own_->id)); });
      if (!refusal) return done("updated the comment");
      if (refusal->cause != ApiErrorKind::not_found) return refusal;
      own_.reset();  // Someone has just deleted it.
    }
    if (!draft_.is_worth_a_new_comment) return done("no test failed, so no comment was posted");
    if (MaybeApiError refusal = create()) return refusal;
    if (own_->author.ends_with("[bot]") && own_->author != kWorkflowLogin && draft_.author.empty())
      client_.note("the next run finds this comment only with --author '" + own_->author + "'");
    return done("posted the comment");
  }

 private:
  MaybeApiError done(const std::string& what) const {
    client_.note(own_ && !own_->url.empty() ? what + ": " + own_->url : what);
    return std::nullopt;
  }

  /// A person's token can ask whose it is. A workflow's or an app's is refused.
  MaybeApiError learn_author() {
    MaybeApiError refusal = client_.get("/user", [&](std::string_view json) {
      author_ = login_in(json);
      return MaybeError{};
    });
    if (refusal && (refusal->cause == ApiErrorKind::interrupted ||
                    refusal->cause == ApiErrorKind::rate_limited))
      return refusal;
    if (author_.empty()) author_ = kWorkflowLogin;
    return std::nullopt;
  }

  /// Anyone can paste the marker, so the author has to match too.
  MaybeApiError look_for_own() {
    std::vector<Comment> comments;
    if (MaybeApiError refusal = client_.list(thread_, parse_comments, comments)) return refusal;
    const uint64_t newest_before = newest_;
    for (Comment& comment : comments) {
      newest_ = std::max(newest_, comment.id);
      if (own_ || !comment.body.starts_with(draft_.marker)) continue;
      if (author_.empty()) {
        if (MaybeApiError refusal = learn_author()) return refusal;
      }
      const bool is_lost_post =
          may_have_posted_ && comment.id > newest_before && trim(comment.body) == trim(draft_.body);
      if (is_lost_post || lower(comment.author) == lower(author_)) own_ = std::move(comment);
    }
    return std::nullopt;
  }

  MaybeApiError write(std::string_view method, const std::string& path) {
    return client_.send_once(method, path, comment_json(draft_.body),
                             [&](std::string_view json) -> MaybeError {
                               Result<Comment> written = parse_comment(json);
                               if (!written) return written.error();
                               own_ = std::move(*written);
                               return std::nullopt;
                             });
  }

  MaybeApiError create() {
    MaybeApiError last = client_.with_retries([&]() -> MaybeApiError {
      if (may_have_posted_) {
        // The listing has had its own retries.
        if (const MaybeApiError unknown = look_for_own())
          return ApiError{ApiErrorKind::other,
                          "the comment may have been posted; " + unknown->message};
        if (own_) return std::nullopt;
      }
      MaybeApiError refusal = write("POST", thread_);
      may_have_posted_ =
          may_have_posted_ || (refusal && refusal->cause == ApiErrorKind::interrupted);
      return refusal;
    });
    const bool last_try_arrived =
        last && last->cause == ApiErrorKind::interrupted && !look_for_own() && own_;
    return last_try_arrived ? std::nullopt : last;
  }

  const Client& client_;
  const Draft& draft_;
  std::string issues_;
  std::string thread_;
  std::string author_;
  std::optional<Comment> own_;
  uint64_t newest_ = 0;
  bool may_have_posted_ = false;
};

}  // namespace

std::string marker_for(std::string_view key) {
  // Two dashes in a row may not stand in an HTML comment.
  const std::string encoded = replace_all(http::percent_encoded(key), "--", "-%2D");
  return fmt::format("{}{}{} -->", kMarkerStart, key.empty() ? "" : ":", encoded);
}

std::string without_markers(std::string_view text) {
  return replace_all(text, kMarkerStart, "<! -- nearmiss");
}

MaybeApiError publish(const Client& client, const Draft& draft) {
  return Publisher(client, draft).publish();
}

}  // namespace nearmiss::github
