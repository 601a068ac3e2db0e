#pragma once

#include <string>

#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

struct InferredOp {
  std::string name;  ///< Empty if the test's names are all generic.
  OpSource source = OpSource::test;
  OpKind kind = OpKind::unknown;
};

/// The op under test: one that the field knows if the names hold one, else the test's own subject.
InferredOp infer_op(const Failure& failure, const Policy& policy);

}  // namespace nearmiss
