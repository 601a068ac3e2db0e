#pragma once

#include <cstdint>
#include <string>

#include "model/policy.hpp"
#include "model/report.hpp"

namespace nearmiss {

/// How much rounding an op can pile up, least first.
enum class OpKind : uint8_t {
  elementwise,
  unknown,
  accumulating,  ///< Sums, products, norms, solvers and gradients.
  matmul,        ///< Those that a GPU runs on tensor cores.
};

struct InferredOp {
  std::string name;  ///< Empty if the test's names are all generic.
  OpSource source = OpSource::test;
  OpKind kind = OpKind::unknown;
};

/// The op under test: one that the field knows if the names hold one, else the test's own subject.
InferredOp infer_op(const Failure& failure, const Policy& policy);

}  // namespace nearmiss
