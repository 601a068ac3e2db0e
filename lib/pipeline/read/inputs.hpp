#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "assertions/family.hpp"
#include "input/observed_source.hpp"
#include "model/evidence.hpp"

namespace nearmiss {

struct Input {
  std::string path;            ///< A file, a folder, or "-" for standard input.
  std::string label;           ///< The user's name for its platform, if any.
  std::optional<Dtype> dtype;  ///< What the user says that its jobs compute in.
  ByteObserver echo;           ///< If it is set, it gets the input's bytes as they come.
};

/// The evidence in all inputs. One that cannot be read adds an error and stops nothing else. The
/// result does not depend on the inputs' order or on the number of cores. `on_progress` is called
/// from any thread.
Evidence read_inputs(const std::vector<Input>& inputs, const Families& families,
                     const ByteObserver& on_progress = {});

/// The evidence in bytes that come from no file.
Evidence read_source(const Input& input, ByteSource& source, const Families& families);

}  // namespace nearmiss
