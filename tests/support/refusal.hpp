#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

#include "talus/error.hpp"

namespace talus::test {

using Phrases = std::vector<std::string>;

inline testing::AssertionResult mentions(const std::string& text, const Phrases& phrases) {
  for (const std::string& phrase : phrases) {
    if (text.find(phrase) == std::string::npos) {
      return testing::AssertionFailure() << '"' << phrase << "\" is not in: " << text;
    }
  }
  return testing::AssertionSuccess();
}

/// Whether `work` throws an InputError whose message holds every phrase.
inline testing::AssertionResult refuses(const std::function<void()>& work, const Phrases& phrases) {
  try {
    work();
  } catch (const InputError& error) {
    return mentions(error.what(), phrases);
  }
  return testing::AssertionFailure() << "it was accepted";
}

/// Whether there is one warning, which holds every phrase.
inline testing::AssertionResult warns(const std::vector<std::string>& warnings, const Phrases& phrases) {
  if (warnings.size() == 1) return mentions(warnings.front(), phrases);
  return testing::AssertionFailure() << "the warnings are " << testing::PrintToString(warnings);
}

}  // namespace talus::test
