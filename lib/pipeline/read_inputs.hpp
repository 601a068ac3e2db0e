#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "assertions/family.hpp"
#include "input/byte_source.hpp"
#include "model/evidence.hpp"

namespace nearmiss {

struct Input {
  std::string path;   ///< A file, a folder, or "-" for standard input.
  std::string label;  ///< The user's name for its platform, if any.
};

struct ReadOptions {
  size_t workers = 1;
  /// Told of every chunk that is read, from any worker's thread.
  std::function<void(size_t bytes)> on_progress;
};

/// The evidence in all inputs. One that cannot be read adds an error and stops nothing else. The
/// result does not depend on the inputs' order or on the number of workers.
Evidence read_inputs(const std::vector<Input>& inputs, const Families& families,
                     const ReadOptions& options = {});

/// The evidence in bytes that come from no file.
Evidence read_source(const Input& input, ByteSource& source, const Families& families);

}  // namespace nearmiss
