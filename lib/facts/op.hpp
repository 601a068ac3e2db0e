#pragma once

#include <optional>
#include <string>

#include "model/facts.hpp"
#include "model/policy.hpp"

namespace nearmiss {

struct InferredOp {
  std::string name;  ///< Empty unless it is known.
  OpSource source = OpSource::test;
  OpKind kind = OpKind::unknown;
};

/// The op under test: one that the field knows, or that a message, a parameter or the project
/// names.
InferredOp infer_op(const Failure& failure, const Policy& policy);

/// Whether the op's results grow with the number of its terms, as those of a mean do not.
bool is_a_sum(const InferredOp& op);

/// How many terms the op adds up, where an argument of the test says so.
std::optional<uint64_t> terms_of(const Failure& failure, OpKind kind);

/// For a generic driver, the op that this case runs: `exp` of `test_unary[exp-float32]`.
std::string driven_op(const Failure& failure);

}  // namespace nearmiss
