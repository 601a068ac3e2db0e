#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace nearmiss {

/// What went wrong, in words for the user.
struct Error {
  std::string message;
};

/// The outcome of work that yields nothing: empty when it succeeded.
using MaybeError = std::optional<Error>;

/// A value, or the reason why there is none.
template <class T, class Why = Error>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::move(value)) {}
  Result(Why error) : state_(std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() { return std::get<0>(state_); }
  const T& operator*() const { return std::get<0>(state_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  const Why& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Why> state_;
};

}  // namespace nearmiss
