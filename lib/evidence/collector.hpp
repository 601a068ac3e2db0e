#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "evidence/commands.hpp"
#include "evidence/entry.hpp"
#include "evidence/hash_set.hpp"
#include "evidence/log_run.hpp"
#include "evidence/tally.hpp"
#include "runners/events.hpp"

namespace nearmiss {

/// Gathers what the runners of one job tell, and turns it into a Run.
class Collector : public Events {
 public:
  /// Failures are ignored once the tally is past a limit.
  Collector(const Families& families, Tally& tally) : families_(families), tally_(tally) {}

  void saw(Sighting sighting) override;
  void passed(const Pass& pass) override;
  void left(const std::shared_ptr<const Session>& session) override;
  void learned(PlatformClue clue) override;
  void halted(Halt halt) override { run_.add_halt(std::move(halt)); }
  void traced(const Origin& parts) override { run_.add_origin(parts); }
  void began(std::string_view command) override { commands_.begin(command); }

  /// Brings the tally up to date.
  void read_waiting_texts();

  LogRun finish();

 private:
  /// The latest pass of a test that had failed.
  struct Recovery {
    size_t order = 0;
    const Session* session = nullptr;
    std::string variant;
    bool after_retry = false;
    std::string stream;
  };

  void store_last_pass();
  bool is_flaky(const Entry& entry) const;
  bool recovered(uint64_t test, const Mention& last_failure) const;
  void check_totals(const std::vector<Entry>& entries);
  void add_counted_failure();
  void keep_passed_siblings();

  const Families& families_;
  Tally& tally_;
  LogRun run_;
  CommandLedger commands_;
  size_t order_ = 0;
  std::deque<Mention> mentions_;
  std::vector<Mention*> waiting_;  ///< Those whose text has not been read yet.
  size_t waiting_bytes_ = 0;
  HashSet mentioned_;
  HashSet passes_;
  std::optional<uint64_t> last_pass_;
  std::string last_case_;  ///< Its name, if it is a case of a parameterised test.
  std::unordered_map<uint64_t, Recovery> recoveries_;
  std::string passed_cases_;  ///< One name a line.
  std::vector<std::shared_ptr<const Session>> sessions_to_check_;
  uint64_t passed_in_totals_ = 0;
  uint64_t passed_in_wrappers_ = 0;
  bool has_summary_ = false;
  bool has_green_wrapper_ = false;
};

}  // namespace nearmiss
