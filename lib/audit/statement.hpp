#pragma once

#include "assertions/syntax.hpp"
#include "model/audit.hpp"

/// What the text of a recorded assertion shows.
namespace nearmiss {

/// Whether the test has chosen the tolerance, and not left it to a default. Its margins must have
/// been weighed.
bool states_its_tolerance(const AuditedAssertion& audited, const Syntax& syntax);

/// Both operands have the same text, and no call that could give two results.
bool compares_a_value_with_itself(const RecordedAssertion& assertion);

/// The test is about NaN or about an empty result.
bool expects_no_number(const RecordedCase& recorded);

}  // namespace nearmiss
