#define BOOST_TEST_MODULE suite
#include <boost/test/included/unit_test.hpp>

BOOST_AUTO_TEST_CASE(rounding_close) {
  BOOST_CHECK_CLOSE(2.50000003, 2.5, 5e-7);
}
BOOST_AUTO_TEST_CASE(rounding_small) {
  BOOST_CHECK_SMALL(3e-15, 1e-15);
}
BOOST_AUTO_TEST_CASE(rounding_tolerance) {
  BOOST_TEST(2.50000003 == 2.5, boost::test_tools::tolerance(5e-9));
}
BOOST_AUTO_TEST_CASE(bug_sign) {
  BOOST_REQUIRE_CLOSE_FRACTION(-2.5, 2.5, 1e-9);
}
BOOST_AUTO_TEST_CASE(other_count) {
  BOOST_CHECK_EQUAL(sizeof(float), 8U);
}
