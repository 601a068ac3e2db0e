#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "evidence/commands.hpp"
#include "evidence/hash_set.hpp"
#include "evidence/joined_test.hpp"
#include "evidence/log_run.hpp"
#include "evidence/retries.hpp"
#include "evidence/tally.hpp"
#include "evidence/totals.hpp"
#include "evidence/wrappers.hpp"
#include "runners/events.hpp"

namespace nearmiss {

/// Gathers what the runners of one job tell, and turns it into a Run.
class Collector : public Events {
 public:
  /// Failures are ignored once the tally is past a limit.
  Collector(const Families& families, Tally& tally) : families_(families), tally_(tally) {}

  void saw(Sighting sighting) override;
  void passed(const Pass& pass) override;
  void saw_skips() override { run_.has_skips = true; }
  void left_session(const std::shared_ptr<const Session>& session) override;
  void saw_platform_clue(PlatformClue clue) override;
  void halted(Halt halt) override { run_.add_halt(std::move(halt)); }
  void saw_origin(const Origin& parts) override { run_.add_origin(parts); }
  void began(std::string_view command) override { commands_.begin(command); }
  void began_step() override { setup_.begin_step(); }
  void ran(std::string_view command) override { setup_.run(command); }
  void set(std::string_view name, std::string_view value) override { setup_.set(name, value); }
  void saw_script_output(std::string_view text) override { setup_.remark(text); }
  void announced_retry() override { setup_.note_retry(); }
  void saw_possible_secret(std::string_view line) override;

  /// Brings the tally up to date.
  void read_waiting_texts();

  LogRun finish();

 private:
  void store_last_pass();
  bool is_flaky(const JoinedTest& entry) const;
  AttemptSetup setup_of(const Session* session);
  void drop_explained_halts(const std::vector<FailedTest>& failed);
  void add_unnamed_failure();
  void add_failures(const std::vector<FailedTest>& failed);
  void keep_passed_siblings();

  const Families& families_;
  Tally& tally_;
  LogRun run_;
  CommandLedger commands_;
  SetupReader setup_;
  std::unordered_set<uint64_t> revealing_lines_;
  Totals totals_;
  size_t order_ = 0;
  std::deque<Mention> mentions_;
  std::vector<Mention*> waiting_;  ///< Those whose text has not been read yet.
  size_t waiting_bytes_ = 0;
  HashSet mentioned_;
  HashSet passes_;
  std::optional<uint64_t> last_pass_;
  std::string last_case_;  ///< Its name, if it is a case of a parameterised test.
  LaterPasses later_passes_;
  std::string passed_cases_;  ///< One name a line.
  size_t last_red_wrapper_ = 0;
};

}  // namespace nearmiss
