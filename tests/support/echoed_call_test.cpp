#include "support/echoed_call.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace nearmiss {
namespace {

TEST(EchoedCall, BracketsAndStringsHideTheirCommas) {
  const EchoedCall call =
      first_call_of("close", "is_close(x) and close::<f32>(f(a, b), 'c, d', tol = 2)");
  EXPECT_THAT(call.arguments, testing::ElementsAre("f(a, b)", "'c, d'", "tol = 2"));
  EXPECT_EQ(call.value_of("tol"), "2");
  EXPECT_TRUE(call.is_whole);
}

TEST(EchoedCall, OneThatIsCutShortHasTheArgumentsThatAreShown) {
  const EchoedCall call = first_call_of("close", "close!(a == b, tol");
  EXPECT_THAT(call.arguments, testing::ElementsAre("a == b", "tol"));
  EXPECT_EQ(call.value_of("a"), "");
  EXPECT_FALSE(call.is_whole);
}

}  // namespace
}  // namespace nearmiss
