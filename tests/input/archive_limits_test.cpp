#include "input/archive_limits.hpp"

#include <gmock/gmock.h>

#include "input/documents.hpp"
#include "support/limits.hpp"

namespace nearmiss {
namespace {

constexpr uint64_t kGiB = uint64_t{1} << 30U;

std::string refusal_of(uint64_t packed, uint64_t expanded) {
  return ArchiveLimits{packed, expanded}.refusal().value_or(Error{}).message;
}

TEST(ArchiveLimits, GrowsWithTheArchivesSizeBetweenTwoBounds) {
  EXPECT_EQ(refusal_of(1000, 4 * kGiB), "");
  EXPECT_THAT(refusal_of(1000, 4 * kGiB + 1), testing::HasSubstr("limit of 4 GiB"));
  EXPECT_EQ(refusal_of(kGiB / 8, 25 * kGiB), "");
  EXPECT_THAT(refusal_of(kGiB / 8, 26 * kGiB), testing::HasSubstr("limit of 25 GiB"));
  EXPECT_THAT(refusal_of(kGiB, 33 * kGiB), testing::HasSubstr("limit of 32 GiB"));
}

TEST(ArchiveLimits, StopsAStreamThatUsesItUp) {
  using namespace std::string_view_literals;
  // "abc" through gzip.
  MemorySource source("\x1F\x8B\x08\0\0\0\0\0\0\x03\x4B\x4C\x4A\x06\0\xC2\x41\x24\x35\x03\0\0\0"sv);
  ArchiveLimits allowance{.expanded_bytes = limits::kLeastExpandedBytes - 2};
  const auto read = [](const std::string&, PeekedSource& content) {
    const Result<std::string> text = read_all(content, limits::kMiB, "a test");
    return text ? MaybeError{} : text.error();
  };
  EXPECT_THAT(read_documents("a.gz", source, allowance, read),
              testing::ElementsAre(testing::StartsWith("a.gz: expands past the limit of 4 GiB")));
}

}  // namespace
}  // namespace nearmiss
