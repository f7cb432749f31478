#pragma once

#include <stdexcept>

namespace talus {

/// A fault in what the user gave. The message names the file, the line or key, and the cure.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A run was asked to stop, and has saved its work.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("the run was interrupted") {}
};

}  // namespace talus
