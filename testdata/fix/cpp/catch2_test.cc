#include <catch2/catch.hpp>

#include "support.hpp"

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;
using Catch::Matchers::WithinULP;

constexpr double kShared = 1e-7;

TEST_CASE("epsilon") { CHECK(Rounded(0.7f, 60) == Approx(0.7f).epsilon(1e-6)); }

TEST_CASE("margin") { CHECK(3e-10 == Approx(0.0)); }

TEST_CASE("shared") {
  SECTION("in a section") {
    REQUIRE(Rounded(0.7f, 60) == Approx(0.7f).epsilon(kShared));
  }
}

TEST_CASE("shared guard") {
  REQUIRE(Guarded(0.7, 2e-7) == Approx(0.7).epsilon(kShared));
}

TEST_CASE("absolute") { CHECK_THAT(0.7 + 3e-9, WithinAbs(0.7, 1e-9)); }

TEST_CASE("relative") { CHECK_THAT(0.75 + 3e-6, WithinRel(0.75, 1e-6)); }

TEST_CASE("ulps") { CHECK_THAT(Rounded(0.7f), WithinULP(0.7f, 2)); }

TEST_CASE("bound") {
  const double error = 3e-9;
  CHECK(error < 1e-9);
}
