#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>

TEST_CASE("rounding approx") {
  CHECK(2.5001 == doctest::Approx(2.5).epsilon(1e-5));
}
TEST_CASE("bug sign") {
  REQUIRE(-2.5 == doctest::Approx(2.5));
}
TEST_CASE("other count") {
  CHECK(sizeof(float) == 8);
}
TEST_CASE("passes") {
  CHECK(sizeof(float) == 4);
}
