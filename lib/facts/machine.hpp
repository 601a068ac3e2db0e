#pragma once

#include <cstdint>
#include <string>

#include "model/evidence.hpp"
#include "model/facts.hpp"
#include "model/policy.hpp"

namespace nearmiss {

/// The closest first.
enum class Likeness : uint8_t { same_job, same_platform, compatible, different };

/// Where a run took place: as the user calls it, and as its log shows it.
class Machine {
 public:
  Machine(const Run& run, const Policy& policy);

  Likeness likeness_to(const Machine& other) const;
  /// Whether the two can be records of one run.
  bool may_be(const Machine& other) const;

 private:
  bool has_another_label(const Machine& other) const;

  std::string job_;
  std::string given_;
  std::string detected_;
  Platform platform_;
};

}  // namespace nearmiss
