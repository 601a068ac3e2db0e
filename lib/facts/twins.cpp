#include "facts/twins.hpp"

#include <algorithm>
#include <set>

#include "support/parallel.hpp"
#include "support/pattern.hpp"

namespace nearmiss {

// Passes are kept as hashes, so each spelling of the twin's name is tried.
bool passes_in_f64(const Run& run, const Failure& failure) {
  static const Pattern kNarrow(R"((?i)b?f(?:p|loat)?(?:16|32)|half|float)");
  if (run.passes.empty()) return false;
  for (const std::string* name : {&failure.test, &failure.alias}) {
    if (!kNarrow.occurs_in(*name)) continue;
    for (const std::string_view wide :
         Literals{"float64", "f64", "fp64", "double", "Float64", "F64", "FP64", "Double"}) {
      if (passed_in(run, failure.suite, kNarrow.replace_all(*name, wide))) return true;
    }
  }
  return false;
}

void find_f64_twins(std::vector<FailureFacts>& tests) {
  std::set<std::pair<const Run*, uint64_t>> failing_in_f64;
  for (const FailureFacts& test : tests) {
    if (test.dtype && real_part(*test.dtype) == Dtype::f64)
      failing_in_f64.emplace(test.run, test.function);
  }
  for_each_in_parallel(tests.size(), [&](size_t i) {
    FailureFacts& test = tests[i];
    test.has_f64_twin = failing_in_f64.contains({test.run, test.function}) ||
                        passes_in_f64(*test.run, *test.failure);
  });
}

}  // namespace nearmiss
