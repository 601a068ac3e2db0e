#include "evidence/hash_set.hpp"

#include <set>

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace nearmiss {
namespace {

TEST(HashSet, AgreesWithAnOrderedSet) {
  EXPECT_TRUE(rc::check([](const std::vector<uint8_t>& values, bool collide) {
    HashSet hashes;
    std::set<uint64_t> expected;
    for (const uint8_t value : values) {
      const uint64_t hash = uint64_t{value} << (collide ? 32U : 0U);
      RC_ASSERT(hashes.contains(hash) == expected.contains(hash));
      RC_ASSERT(hashes.insert(hash) == expected.insert(hash).second);
    }
    RC_ASSERT(hashes.size() == expected.size());
    RC_ASSERT(std::move(hashes).sorted() == std::vector(expected.begin(), expected.end()));
  }));
}

}  // namespace
}  // namespace nearmiss
