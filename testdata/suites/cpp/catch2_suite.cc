#define CATCH_CONFIG_MAIN
#include <cmath>

#include <catch2/catch.hpp>

const double kRoot = std::sqrt(2.0);

TEST_CASE("rounding approx") {
  SECTION("first") {
    CHECK(kRoot + 3e-8 == Approx(kRoot).epsilon(1e-8));
  }
  SECTION("second") {
    CHECK(kRoot + 4e-8 == Approx(kRoot).epsilon(1e-8));
  }
}
TEST_CASE("rounding within abs") {
  CHECK_THAT(1.50004F, Catch::WithinAbs(1.5, 1e-5));
}
TEST_CASE("rounding within rel") {
  CHECK_THAT(2.50004F, Catch::WithinRel(2.5F, 1e-6F));
}
TEST_CASE("rounding within ulps") {
  CHECK_THAT(2.50004F, Catch::WithinULP(2.5F, 2));
}
TEST_CASE("bug halved") {
  REQUIRE(kRoot / 2 == Approx(kRoot));
}
TEST_CASE("other count") {
  REQUIRE(sizeof(float) == 8);
}
TEST_CASE("passes") {
  REQUIRE(kRoot > 1);
}
