#pragma once

#include <gtest/gtest.h>

#include <string_view>

namespace knell::test {

/// For a `Result` or a `Status`.
template <class Outcome>
testing::AssertionResult fails_with(const Outcome& outcome, std::string_view words) {
  if (outcome) return testing::AssertionFailure() << "it did not fail with: " << words;
  const std::string_view message = outcome.error().message;
  if (message.find(words) != std::string_view::npos && message.find('\n') == std::string_view::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "expected one line with: " << words << "\ngot: " << message;
}

}  // namespace knell::test
