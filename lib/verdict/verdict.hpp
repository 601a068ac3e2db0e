#pragma once

#include "verdict/case.hpp"

namespace nearmiss {

/// The verdict on one comparison, before the other cases of its function are heard.
Judgement judge(const Case& facts);

}  // namespace nearmiss
