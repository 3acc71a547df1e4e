#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "knell/random.hpp"
#include "knell/sofa.hpp"
#include "support/ears.hpp"
#include "support/files.hpp"

namespace knell {
namespace {

TEST(SofaFile, ABadOneIsLoggedOnceAndTheBuiltInEarsCarryOn) {
  const test::TempFolder folder;
  const std::string whole = test::file_contents(KNELL_KEMAR_FILE);
  std::string other_convention = whole;
  const std::string name = "SimpleFreeFieldHRIR";
  for (std::size_t at = 0; (at = other_convention.find(name, at)) != std::string::npos;) {
    other_convention.replace(at, name.size(), "SimpleFreeFieldHRTF");
  }
  std::filesystem::resize_file(folder.write("huge.sofa", ""), 600 << 20);
  const std::pair<std::filesystem::path, std::string> cases[] = {
      {folder / "huge.sofa", "limit of 512 MiB"},
      {folder.path(), "is a folder"},
      {folder / "missing.sofa", "cannot open"},
      {folder.write("empty.sofa", ""), "not a SOFA file"},
      {folder.write("page.sofa", "<html>Not found</html>"), "not a SOFA file"},
      {folder.write("half.sofa", whole.substr(0, whole.size() / 2)), "damaged"},
      {folder.write("spectra.sofa", other_convention), "does not hold head-related impulse responses"}};
  Engine untouched{{.mode = OutputMode::hrtf, .air = false}};
  const test::EarSignals expected = test::click_from(untouched, test::direction_at(40));

  for (const auto& [path, cause] : cases) {
    std::vector<std::string> lines;
    const auto log = [&](LogLevel, std::string_view line) { lines.emplace_back(line); };
    Engine engine{{.mode = OutputMode::hrtf, .air = false, .log = log}};
    EXPECT_FALSE(use_sofa(engine, path));
    EXPECT_EQ(test::click_from(engine, test::direction_at(40)).left, expected.left);
    ASSERT_EQ(lines.size(), 1U) << path;
    EXPECT_TRUE(lines[0].starts_with(path.string())) << lines[0];
    EXPECT_NE(lines[0].find(cause), std::string::npos) << lines[0];
  }
}

TEST(SofaFile, OneCutShortAnywhereIsRefused) {
  const test::TempFolder folder;
  const std::string whole = test::file_contents(KNELL_KEMAR_FILE);
  Random random{3};
  for (std::size_t size = 4; size < whole.size(); size += 1 + random.below(static_cast<std::uint32_t>(size))) {
    EXPECT_FALSE(load_ears(folder.write("cut.sofa", whole.substr(0, size)))) << size;
  }
}

TEST(SofaFile, AWrongByteInAHeaderIsRefusedBeforeLibmysofaCanHangOnIt) {
  const test::TempFolder folder;
  const std::string whole = test::file_contents(KNELL_KEMAR_FILE);
  for (const char* signature : {"OHDR", "OCHK"}) {
    for (std::size_t at = whole.find(signature); at != std::string::npos; at = whole.find(signature, at + 1)) {
      std::string damaged = whole;
      damaged[at + 20] ^= 0x40;
      EXPECT_TRUE(read_sofa(folder.write("a.sofa", damaged)).error().message.ends_with("it is damaged")) << at;
    }
  }
}

TEST(SofaFile, BytesThatOnlyLookLikeAHeaderDoNoHarm) {
  const test::TempFolder folder;
  EXPECT_TRUE(read_sofa(folder.write("a.sofa", test::file_contents(KNELL_KEMAR_FILE) + " OHDR\2 and more")));
}

TEST(SofaFile, NeitherACapitalLetterNorAnUnusedVariableMatters) {
  const auto measurements = read_sofa(KNELL_SMALL_SOFA_FILE);
  ASSERT_TRUE(measurements) << measurements.error().message;
  const std::vector<Vec3> expected{{0, 0, -1}, {-1, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
  ASSERT_EQ(measurements->directions.size(), expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_LT(distance(measurements->directions[i].position, expected[i]), 1e-6) << i;
}

TEST(SofaFile, LoadsUnderAnyName) {
  const test::TempFolder folder;
  const auto measurements = read_sofa(folder.write(u8"Öhren 耳.SOFA", test::file_contents(KNELL_KEMAR_FILE)));
  ASSERT_TRUE(measurements);
  EXPECT_EQ(measurements->rate, 44100);
  EXPECT_EQ(measurements->directions.size(), 710U);
}

}  // namespace
}  // namespace knell
