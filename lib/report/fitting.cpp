#include "report/fitting.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "summary/counts.hpp"

namespace nearmiss {
namespace {

class Fitter {
 public:
  Fitter(const std::vector<Row>& rows, const Cost& cost)
      : rows_(rows), cost_(cost), details_(rows.size()), costs_(rows.size()) {
    // A verdict's nth row has this turn: bugs get three rows for each one that is not numeric.
    // Known failures come at half the pace of new ones.
    constexpr std::array<size_t, 5> kPace{2, 3, 3, 6, 6};
    std::map<std::pair<bool, Verdict>, size_t> seen;
    for (size_t i = 0; i < rows.size(); ++i) {
      const size_t pace = kPace.at(static_cast<size_t>(rows[i].verdict));
      turns_.emplace_back(seen[rows[i].section()]++ * pace * (rows[i].is_known() ? 2 : 1), i);
    }
    std::ranges::sort(turns_);
  }

  /// Gives rows this detail in turn, for as long as the total stays within the room.
  void raise(Detail detail, size_t room, size_t last_turn = kNotFound) {
    for (const auto& [turn, i] : turns_) {
      const bool has_reason = rows_[i].verdict < Verdict::rounding;
      if (turn > last_turn) return;
      if (details_[i] >= detail ||
          (detail == Detail::explained && (!has_reason || details_[i] == Detail::hidden)))
        continue;
      const size_t cost = cost_(rows_[i], detail);
      if (total_ - costs_[i] + cost > room) return;
      total_ += cost - std::exchange(costs_[i], cost);
      details_[i] = detail;
    }
  }

  const std::vector<Detail>& details() const { return details_; }

 private:
  const std::vector<Row>& rows_;
  const Cost& cost_;
  std::vector<std::pair<size_t, size_t>> turns_;
  std::vector<Detail> details_;
  std::vector<size_t> costs_;
  size_t total_ = 0;
};

}  // namespace

std::vector<Detail> fit_rows(const std::vector<Row>& rows, const Cost& cost, size_t room) {
  Fitter whole(rows, cost);
  whole.raise(Detail::full, room);
  if (std::ranges::count(whole.details(), Detail::full) == std::ssize(rows)) return whole.details();
  Fitter fitter(rows, cost);
  fitter.raise(Detail::brief, room, 0);
  fitter.raise(Detail::explained, room, 0);
  fitter.raise(Detail::brief, room * 3 / 4);
  fitter.raise(Detail::explained, room);
  fitter.raise(Detail::brief, room);
  return fitter.details();
}

std::string describe_hidden(const std::vector<Row>& rows, const std::vector<Detail>& details,
                            const Row& member) {
  size_t hidden = 0;
  std::vector<const Finding*> tests;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].section() != member.section() || details[i] != Detail::hidden) continue;
    ++hidden;
    tests.insert(tests.end(), rows[i].findings.begin(), rows[i].findings.end());
  }
  return hidden == 0 ? ""
                     : fmt::format("{} with {}", counted(hidden, "more row"),
                                   counted(count_tests(tests), "test"));
}

}  // namespace nearmiss
