#pragma once

#include <gtest/gtest.h>

#include <string>

#include "knell/output.hpp"

namespace knell::test {

/// Runs a test under one instruction set. Instantiate it with `instruction_sets()` and `name_of_set`.
class OnEachInstructionSet : public testing::TestWithParam<const char*> {
  void SetUp() override { ASSERT_TRUE(limit_instruction_set(GetParam())); }
  void TearDown() override { ASSERT_TRUE(limit_instruction_set("avx512")); }
};

inline auto instruction_sets() { return testing::Values("avx512", "avx2", "sse4", "scalar"); }
inline std::string name_of_set(const testing::TestParamInfo<const char*>& set) { return set.param; }

}  // namespace knell::test
