#include <gtest/gtest.h>
#include <netcdf.h>

#include <future>
#include <string>
#include <utility>

#include "knell/random.hpp"
#include "knell/sofa.hpp"
#include "support/ears.hpp"
#include "support/files.hpp"

namespace knell {
namespace {

/// A file of four measurements, whose sources are ahead, left, behind and above.
struct SofaRecipe {
  int format = NC_NETCDF4;
  std::string convention = "SimpleFreeFieldHRIR";
  std::vector<float> sources{1, 0, 0, 0, 1, 0, -1, 0, 0, 0, 0, 1}, head{0, 0, 0}, view{1, 0, 0}, up{0, 0, 1};
  std::string view_type = "cartesian";

  void write(const std::filesystem::path& path) const {
    int file = 0, dimensions = 0;
    ASSERT_EQ(nc_create(path.string().c_str(), format, &file), NC_NOERR);
    const auto text = [&](int owner, const char* name, const std::string& value) {
      nc_put_att_text(file, owner, name, value.size(), value.data());
    };
    const auto add = [&](const char* name, const std::vector<std::size_t>& shape, const float* values,
                         const std::string& type) {
      std::vector<int> ids;
      for (const std::size_t size : shape)
        nc_def_dim(file, ('D' + std::to_string(++dimensions)).c_str(), size, &ids.emplace_back());
      int variable = 0;
      nc_def_var(file, name, NC_DOUBLE, static_cast<int>(ids.size()), ids.data(), &variable);
      if (!type.empty()) text(variable, "Type", type);
      nc_enddef(file);
      EXPECT_EQ(nc_put_var_float(file, variable, values), NC_NOERR) << name;
      nc_redef(file);
    };
    text(NC_GLOBAL, "SOFAConventions", convention);
    text(NC_GLOBAL, "Comment", "Köln, 6 m × 5 m" + std::string(9000, '.'));
    const float rate = 48000;
    add("SourcePosition", {4, 3}, sources.data(), "cartesian");
    add("ListenerPosition", {head.size() / 3, 3}, head.data(), "cartesian");
    add("ListenerView", {view.size() / 3, 3}, view.data(), view_type);
    add("ListenerUp", {1, 3}, up.data(), "");
    add("Data.SamplingRate", {1}, &rate, "");
    add("Data.IR", {4, 2, 2}, std::vector<float>(16, 0.5F).data(), "");
    ASSERT_EQ(nc_close(file), NC_NOERR);
  }
};

TEST(SofaFile, OneWhoseLinksAreDamagedIsRefused) {
  const auto read = read_sofa(std::filesystem::path{KNELL_SMALL_SOFA_FILE}.replace_filename("damaged_links.sofa"));
  ASSERT_FALSE(read);
  EXPECT_NE(read.error().message.find("it is damaged"), std::string::npos);
}

TEST(SofaFile, DirectionsAreFromTheHeadWhereverItStoodAndHoweverItTurned) {
  const test::TempFolder folder;
  const std::vector<Vec3> expected{{0, 0, -1}, {-1, 0, 0}, {0, 0, 1}, {0, 1, 0}};
  int index = 0;
  for (const SofaRecipe& recipe :
       std::vector<SofaRecipe>{{.convention = "GeneralFIR", .view = {1.2F, 0, 0}},
                               {.format = NC_NETCDF4 | NC_CLASSIC_MODEL},
                               {.format = NC_64BIT_OFFSET},
                               {.sources = {3, 3, 2, 2, 4, 2, 1, 3, 2, 2, 3, 3}, .head = {2, 3, 2}},
                               {.sources = {0, 0, 1, 0, 1, 0, 0, 0, -1, -1, 0, 0}, .view = {0, 0, 1}, .up = {-1, 0, 0}},
                               {.sources = {1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1},
                                .view = {0, 0, 1, -90, 0, 1, 180, 0, 1, 0, 0, 1},
                                .up = {0, 90, 1},
                                .view_type = "spherical"}}) {
    SCOPED_TRACE(index++);
    recipe.write(folder / "ears.sofa");
    const auto measurements = read_sofa(folder / "ears.sofa");
    ASSERT_TRUE(measurements) << measurements.error().message;
    for (std::size_t i = 0; i < 4; ++i) EXPECT_LT(distance(measurements->directions.at(i).position, expected[i]), 1e-6);
  }
}

TEST(SofaFile, SeveralThreadsReadAtOnceAndPrintNothing) {
  testing::internal::CaptureStderr();
  std::vector<std::future<bool>> readers(4);
  for (auto& each : readers)
    each = std::async(std::launch::async, [] { return bool{read_sofa(KNELL_SMALL_SOFA_FILE)}; });
  for (auto& each : readers) EXPECT_TRUE(each.get());
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(SofaFile, ItsFittedTableSoundsTheSame) {
  const test::TempFolder folder;
  Engine fitted{{.mode = OutputMode::hrtf}}, measured{{.mode = OutputMode::hrtf}};
  ASSERT_TRUE(use_sofa(measured, KNELL_SMALL_SOFA_FILE));
  ASSERT_TRUE(use_sofa(fitted, folder.write("a.ears", ears_to_bytes(*load_ears(KNELL_SMALL_SOFA_FILE)))));
  EXPECT_EQ(test::click_from(fitted, test::direction_at(40)).left,
            test::click_from(measured, test::direction_at(40)).left);
}

TEST(SofaFile, FilesAsToolsWriteThemLoad) {
  KNELL_SKIP_WITHOUT_CORPUS();
  for (const auto& file : std::filesystem::directory_iterator{test::corpus_path("faults/files")}) {
    if (file.path().extension() != ".sofa") continue;
    const auto table = load_ears(file);
    EXPECT_TRUE(table) << table.error().message;
  }
}

TEST(SofaFile, ABadOneIsLoggedOnceAndTheBuiltInEarsCarryOn) {
  const test::TempFolder folder;
  const std::string whole = test::file_contents(KNELL_KEMAR_FILE);
  SofaRecipe{.convention = "SimpleFreeFieldHRTF"}.write(folder / "spectra.sofa");
  std::filesystem::resize_file(folder.write("huge.sofa", ""), 600 << 20);
  const std::pair<std::filesystem::path, std::string> cases[] = {
      {folder / "huge.sofa", "limit of 512 MiB"},
      {folder.path(), "is a folder"},
      {folder / "missing.sofa", "cannot open"},
      {folder.write("empty.sofa", ""), "not a SOFA file"},
      {folder.write("page.sofa", "<html>Not found</html>"), "not a SOFA file"},
      {folder.write("half.sofa", whole.substr(0, whole.size() / 2)), "damaged"},
      {folder.write("half.ears", ears_to_bytes(built_in_ears()).substr(0, 4112 + 144 * 400)), "cut short"},
      {folder / "spectra.sofa", "does not hold head-related impulse responses"}};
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

TEST(SofaFile, AWrongByteInAHeaderIsRefusedOrDoesNoHarm) {
  const test::TempFolder folder;
  const std::string whole = test::file_contents(KNELL_SMALL_SOFA_FILE);
  const std::string expected = ears_to_bytes(*load_ears(KNELL_SMALL_SOFA_FILE));
  for (const char* signature : {"OHDR", "OCHK"}) {
    for (std::size_t at = whole.find(signature); at != std::string::npos; at = whole.find(signature, at + 1)) {
      std::string damaged = whole;
      damaged[at + 20] ^= 0x40;
      const auto table = load_ears(folder.write("a.sofa", damaged));
      EXPECT_TRUE(table ? ears_to_bytes(*table) == expected
                        : table.error().message.find("damaged") != std::string::npos)
          << at;
    }
  }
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
