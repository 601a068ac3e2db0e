// One failure's text to its verdict and advice.

#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "analysed.hpp"
#include "evidence/collector.hpp"
#include "pipeline/triage.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace nearmiss;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  Tally tally;
  Collector collector(built_in_families(), tally);
  collector.saw(
      {.test = std::string(before(input, "\n")), .role = Role::report, .text = std::string(input)});
  for (const Finding& finding :
       triage({.runs = {collector.finish()}}, built_in_families(), {}).findings) {
    const Suggestion* advice = finding.suggestion();
    if (advice == nullptr) continue;
    const double moved =
        (advice->moves_rtol ? advice->tolerance.rtol : advice->tolerance.atol).value_or(0);
    if (finding.judgement().verdict == Verdict::suspect || !std::isfinite(moved)) std::abort();
  }
  return 0;
}
