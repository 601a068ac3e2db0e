#include "github/api_error.hpp"

#include <vector>

#include <gmock/gmock.h>

namespace nearmiss::github {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

ApiError refusal_at_1000_s(const http::Head& head, std::string_view said = "") {
  return refusal_of(head, said, true, std::chrono::system_clock::time_point(1000s));
}

std::vector<std::chrono::milliseconds> waits_after(const ApiError& refusal, unsigned retries = 3) {
  RetryBudget budget(retries);
  std::vector<std::chrono::milliseconds> waits;
  while (const auto wait = budget.next_wait(refusal)) waits.push_back(*wait);
  return waits;
}

TEST(ApiError, A403IsARateLimitOnlyIfItSaysSo) {
  EXPECT_EQ(refusal_at_1000_s({403, {{"x-ratelimit-remaining", "12"}}}).cause,
            ApiErrorKind::forbidden);
  EXPECT_EQ(refusal_at_1000_s({403, {{"x-ratelimit-remaining", "0"}}}).cause,
            ApiErrorKind::rate_limited);
  EXPECT_EQ(refusal_at_1000_s({403}, "Secondary Rate Limit").cause, ApiErrorKind::rate_limited);
}

TEST(ApiError, RetryAfterComesBeforeTheResetTime) {
  http::Head head{429, {{"x-ratelimit-remaining", "0"}, {"x-ratelimit-reset", "1040"}}};
  EXPECT_EQ(refusal_at_1000_s(head).wait, 40s);
  head.fields["retry-after"] = "7";
  EXPECT_EQ(refusal_at_1000_s(head).wait, 7s);
}

TEST(ApiError, TheResetTimeCountsOnlyWhenNothingRemains) {
  const http::Head head{429, {{"x-ratelimit-remaining", "9"}, {"x-ratelimit-reset", "4000"}}};
  EXPECT_THAT(waits_after(refusal_at_1000_s(head)), ElementsAre(60s));
}

TEST(ApiError, WithNoTokenA404SaysThatOneMayHelp) {
  EXPECT_THAT(refusal_of({404}, "", false, {}).message, HasSubstr("GH_TOKEN"));
}

TEST(RetryBudget, BacksOffAfterAServersFailure) {
  EXPECT_THAT(waits_after(refusal_at_1000_s({503})), ElementsAre(500ms, 1s, 2s));
}

TEST(RetryBudget, NeverWaitsLessThanItIsToldNorMoreThanTwoMinutesInAll) {
  EXPECT_THAT(waits_after(refusal_at_1000_s({429, {{"retry-after", "50"}}}), 10),
              ElementsAre(50s, 50s));
  EXPECT_THAT(waits_after(refusal_at_1000_s({429, {{"retry-after", "999999999999999999"}}})),
              IsEmpty());
}

TEST(RetryBudget, DoesNotRepeatWhatWouldFailAgain) {
  for (const long status : {400, 401, 403, 404, 410, 422})
    EXPECT_THAT(waits_after(refusal_at_1000_s({status})), IsEmpty()) << status;
}

}  // namespace
}  // namespace nearmiss::github
