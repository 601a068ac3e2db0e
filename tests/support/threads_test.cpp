#include <stdexcept>

#include <gmock/gmock.h>

#include "support/conveyor.hpp"
#include "support/parallel.hpp"

namespace nearmiss {
namespace {

class Threads : public testing::Test {
 protected:
  void SetUp() override { set_core_limit(4); }
  void TearDown() override { set_core_limit(1); }
};

/// What reaches the end of a conveyor that counts to `count` and doubles each number.
std::vector<int> conveyed(int count, const std::function<bool(int)>& accept) {
  std::vector<int> slots(kConveyorSlots);
  std::vector<int> arrived;
  int next = 0;
  run_conveyor({[&](size_t slot) { return (slots[slot] = next++) < count; },
                [&](size_t slot) { return (slots[slot] *= 2) >= 0; },
                [&](size_t slot) { return accept(arrived.emplace_back(slots[slot])); }});
  return arrived;
}

TEST_F(Threads, AConveyorKeepsEveryItemAndItsOrder) {
  for (const int count : {0, 1, 15, 16, 17, 31, 32, 33, 5000}) {
    std::vector<int> expected;
    expected.reserve(static_cast<size_t>(count));
    for (int i = 0; i < count; ++i) expected.push_back(2 * i);
    EXPECT_EQ(conveyed(count, [](int) { return true; }), expected);
  }
}

TEST_F(Threads, AConveyorStopsWhenItsLastStageDoes) {
  EXPECT_THAT(conveyed(5000, [](int item) { return item < 4; }), testing::ElementsAre(0, 2, 4));
}

TEST_F(Threads, AStagesExceptionReachesTheCaller) {
  const auto refuse = [](int item) { return item < 2000 ? true : throw std::runtime_error("no"); };
  EXPECT_THROW(conveyed(5000, refuse), std::runtime_error);
}

TEST_F(Threads, NestedLoopsDoEachIndexOnceAndGiveTheirCoresBack) {
  constexpr size_t kInner = 700;
  std::vector<int> visits(9 * kInner);
  for_each_in_parallel(9, [&](size_t outer) {
    for_each_in_parallel(kInner, [&](size_t inner) { ++visits[outer * kInner + inner]; });
  });
  EXPECT_THAT(visits, testing::Each(1));
  for (const bool is_there : {true, true, true, false}) EXPECT_EQ(take_idle_core(), is_there);
}

}  // namespace
}  // namespace nearmiss
