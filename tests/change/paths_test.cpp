#include <gtest/gtest.h>

#include "change/file_kinds.hpp"
#include "change/moved_path.hpp"

namespace nearmiss::change {
namespace {

TEST(MovedPath, ChangesWhereAPathStartsWithTheFolder) {
  EXPECT_EQ(
      with_moved_path("cc -I/src/include /src/a.c -DX=\"/src\" file:///src:/src/src", "/src", "/t"),
      "cc -I/t/include /t/a.c -DX=\"/t\" file:///t:/t/src");
  for (const char* other : {"/usr/src", "/src2", "/src.old", "${ROOT}/src", "$(pwd)/src", "../src"})
    EXPECT_EQ(with_moved_path(other, "/src", "/t"), other);
}

TEST(FileKinds, ATestsFileIsKnownByAWholeWord) {
  for (const char* path : {"tests/a.py", "pkg/test_a.py", "a_test.cc", "conftest.py",
                           "unittests/a.cpp", "src/tests.rs", "src/AirTest.cpp"})
    EXPECT_TRUE(is_a_test_file(path)) << path;
  for (const char* path : {"latest/a.py", "pkg/contest.py", "src/testing/a.py", "stats/ttest.py"})
    EXPECT_FALSE(is_a_test_file(path)) << path;
}

}  // namespace
}  // namespace nearmiss::change
