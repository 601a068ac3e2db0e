#include "source/repository_path.hpp"

#include <gtest/gtest.h>

namespace nearmiss {
namespace {

TEST(RepositoryPath, KnowsWhereRunnersCheckOut) {
  for (const char* printed :
       {"t/a.py", "./t/a.py", "t\\a.py", "/Users/runner/work/p/p/t/a.py", "/__w/p/p/t/a.py",
        "C:\\runner\\_work\\p\\p\\t\\a.py", "/home/runner/work/p/p/build/../t/a.py",
        "/github/workspace/t/a.py", "/no/checkout/t/a.py"}) {
    EXPECT_EQ(RepositoryPaths("/no/checkout").resolve(printed), "t/a.py") << printed;
  }
}

TEST(RepositoryPath, GivesNoneForWhatLiesOutside) {
  for (const char* printed : {"", "../a.py", "t/../../a.py", "/no/checkout-2/a.py", "<string>",
                              "/home/runner/work/p/other/a.py", ".venv/site-packages/a.py"}) {
    EXPECT_EQ(RepositoryPaths("/no/checkout").resolve(printed), "") << printed;
  }
}

}  // namespace
}  // namespace nearmiss
