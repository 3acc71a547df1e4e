#include <gtest/gtest.h>

#include <new>
#include <stdexcept>
#include <string>
#include <thread>

#include "knell/knell.h"

namespace {

class CoreOnly : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(knell_engine_create(nullptr, &engine), KNELL_OK); }
  void TearDown() override { knell_engine_destroy(engine); }

  knell_engine* engine = nullptr;
};

TEST_F(CoreOnly, CallsIntoMissingAdaptersSayWhich) {
  knell_device* device = nullptr;
  knell_sound* sound = nullptr;
  knell_mesh* mesh = nullptr;
  EXPECT_EQ(knell_device_create(engine, nullptr, &device), KNELL_NOT_BUILT);
  EXPECT_STREQ(knell_last_error(), "knell_device_create: this library was built without the device adapter");
  EXPECT_EQ(knell_sound_load("coin.wav", &sound), KNELL_NOT_BUILT);
  EXPECT_TRUE(std::string{knell_last_error()}.ends_with("data adapter"));
  EXPECT_EQ(knell_mesh_create(&mesh), KNELL_NOT_BUILT);
  EXPECT_EQ(knell_use_sofa(engine, "ears.sofa"), KNELL_NOT_BUILT);
}

TEST_F(CoreOnly, AnExceptionBecomesAResult) {
  knell_hearing hearing;
  const auto hear_through = [&](knell_cast_fn cast) {
    knell_set_geometry_callback(engine, cast, nullptr, nullptr);
    return knell_hear(engine, {0, 0, -5}, 0, &hearing, sizeof hearing);
  };
  EXPECT_EQ(hear_through([](void*, const knell_ray*, knell_ray_hit*, size_t) { throw std::bad_alloc{}; }),
            KNELL_OUT_OF_MEMORY);
  EXPECT_EQ(hear_through([](void*, const knell_ray*, knell_ray_hit*, size_t) { throw std::logic_error{"oops"}; }),
            KNELL_FAILED);
  EXPECT_STREQ(knell_last_error(), "knell_hear: oops");
}

TEST_F(CoreOnly, EachThreadHasItsOwnMessage) {
  EXPECT_EQ(knell_update(nullptr, 0), KNELL_BAD_ARGUMENT);
  std::thread{[] {
    EXPECT_STREQ(knell_last_error(), "");
    EXPECT_EQ(knell_ping(nullptr), KNELL_BAD_ARGUMENT);
  }}.join();
  EXPECT_STREQ(knell_last_error(), "knell_update: engine is null");
}

}  // namespace
