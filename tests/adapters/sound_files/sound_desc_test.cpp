#include <gtest/gtest.h>

#include "errors.hpp"
#include "knell/files.hpp"
#include "knell/internal/json.hpp"
#include "knell/sound_file.hpp"
#include "support/files.hpp"

namespace knell::test {
namespace {

SoundDesc parsed_desc(std::string_view text) {
  const Result<SoundDesc> desc = parse_sound_desc(text, "a.sound.json");
  EXPECT_TRUE(desc) << desc.error().message;
  return desc ? *desc : SoundDesc{};
}

constexpr std::string_view full_sound_file = R"(// Every key.
{
  "$schema": "../sound.schema.json",
  "format": 1,
  "name": "Pièce \"d'or\"",
  "variations": [
    "pas/étape 1.wav",
    {
      "file": "theme.ogg",
      "stream": false
    },
    {
      "zzfx": {
        "frequency": 925, // Matches the music.
        "shape": "triangle",
        "delta_slide": 6.27
      }
    },
    {
      "impact": {
        "material": "wood",
        "strength": 0.3,
        "size": 0.05,
        "seed": 4294967295
      },
      "category": "effects"
    },
    {
      "footstep": {}
    }
  ],
  "loop": true,
  "loop_start": 0,
  "loop_end": 4.5,
  "volume_db": -6.1,
  "pitch": 0.01,
  "pitch_randomness": 0.04,
  "volume_randomness": 0.1,
  "min_distance": 2,
  "max_distance": 30,
  "falloff": "linear",
  "radius": 3,
  "doppler": false,
  "reverb_send": 0.5,
  "category": "Weapons",
  "priority": 0,
  "caption": "Footsteps",
  "max_copies": 4,
  "min_gap": 0.03,
  "material": "plaster"
}
)";

TEST(SoundDesc, EveryKeyIsReadAndWrittenBackUnchanged) {
  const SoundDesc desc = parsed_desc(full_sound_file);
  EXPECT_EQ(write_sound_desc(desc), full_sound_file);
  EXPECT_EQ(desc.settings, (SoundSettings{.name = "Pièce \"d'or\"",
                                          .loop = true,
                                          .loop_start = 0,
                                          .loop_end = 4.5,
                                          .volume_db = -6.1F,
                                          .pitch = 0.01F,
                                          .pitch_randomness = 0.04F,
                                          .volume_randomness = 0.1F,
                                          .min_distance = 2,
                                          .max_distance = 30,
                                          .falloff = Falloff::linear,
                                          .radius = 3,
                                          .doppler = false,
                                          .reverb_send = 0.5F,
                                          .category = Category{"Weapons"},
                                          .priority = 0,
                                          .caption = "Footsteps",
                                          .max_copies = 4,
                                          .min_gap = 0.03F}));
  EXPECT_EQ(std::get<VariationsSource>(desc.source).choices.at(4).settings.category, Category::footsteps);
}

TEST(SoundDesc, OnlyWhatDiffersIsStored) {
  EXPECT_EQ(write_sound_desc(parsed_desc(R"({"pitch": 1, "zzfx": {"volume": 1, "shape": "sine"}, "format": 1})")),
            "{\n  \"format\": 1,\n  \"zzfx\": {}\n}\n");
}

TEST(SoundDesc, ZzfxParametersSurviveExactly) {
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    ZzfxParams params = randomize_zzfx(seed);
    params.frequency /= 7;
    params.shape += static_cast<double>(seed % 3) * 4.25 - 4.25;
    EXPECT_EQ(parsed_desc(write_sound_desc({params})), SoundDesc{params});
  }
}

TEST(SoundDesc, ReadsTheSameHoweverItWasSaved) {
  const SoundDesc clean = parsed_desc(R"({"format":1,"variations":["fx/é.wav"],"volume_db":-3,"category":"ui"})");
  SoundDesc windows = parsed_desc(
      "\xEF\xBB\xBF// note\r\n{\r\n\t\"Format\": 1.0,\r\n\t\"VARIATIONS\": [\"fx\\\\\\u00e9.wav\"],"
      "/* b */\r\n\t\"volumeDb\": -3e0, \"category\": \"UI\"\r\n}\r\n");
  EXPECT_EQ(std::exchange(windows.comments, {}).size(), 2U);
  EXPECT_EQ(windows, clean);
}

TEST(SoundDesc, ZzfxMayBeALineOrAList) {
  const SoundSource expected = ZzfxParams{.frequency = 500, .shape_curve = 2};
  for (const char* zzfx : {R"x("zzfx(...[,,500,,,,,2])")x", "[null,null,500,null,null,null,null,2]",
                           R"({"frequency":500,"shapeCurve":2})"})
    EXPECT_EQ(parsed_desc(R"({"format":1,"zzfx":)" + std::string{zzfx} + "}").source, expected) << zzfx;
}

TEST(SoundDesc, NonFiniteParametersBecomeDefaultsWithOneWarning) {
  const SoundDesc desc =
      parsed_desc(R"({"format":1,"zzfx":{"volume":null,"frequency":"NaN","shape":"-Infinity","slide":2}})");
  EXPECT_EQ(desc.source, SoundSource{ZzfxParams{.slide = 2}});
  ASSERT_EQ(desc.warnings.size(), 1U);
  EXPECT_TRUE(desc.warnings[0].starts_with("a.sound.json:1:13: zzfx: ") &&
              desc.warnings[0].ends_with("volume, frequency, shape"));
  EXPECT_EQ(make_sound(desc).warnings().size(), 1U);
}

TEST(SoundDesc, FaultsAreNamed) {
  std::string nested = R"("a.wav")";
  for (int depth = 0; depth < 12; ++depth) nested.insert(0, R"({"variations":[)").append("]}");
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string_view>>{
           {R"("name":"x")", "a sound needs one of"},
           {R"("fiel":"a.wav","stream":true)", R"(did you mean "file"?)"},
           {R"("file":"a.wav","zzfx":{})", "one source"},
           {R"("zzfx":{},"stream":true)", "applies only to"},
           {R"("zzfx":{},"volume":2)", R"(did you mean "volume_db"?)"},
           {R"("zzfx":{"frequncy":2})", R"(zzfx.frequncy: unknown key "frequncy"; did you mean "frequency"?)"},
           {R"("zzfx":{"shape":"triangel"})", R"(did you mean "triangle"?)"},
           {R"("zzfx":{"attack":"0,5"})", "expected a number"},
           {R"("zzfx":"[,,x]")", "zzfx: ZzFX line: slot 3"},
           {R"("impact":{"strength":7})", "impact.strength: must be from 0 to 1"},
           {R"("file":"a.wav","loop_start":2,"loop_end":1)", "after the loop's start"},
           {R"("file":"a.wav","min_distance":5,"max_distance":2)", "less than min_distance"},
           {R"("file":"a.wav","category":"")", "1 to 63 bytes"},
           {R"("variations":[])", "no variations"},
           {R"("variations":[3])", "variations[0]: expected a sound"},
           {R"("variations":[)" + nested + "]", "nested more than 8 deep"},
       })
    EXPECT_TRUE(fails_with(parse_sound_desc(R"({"format":1,)" + keys + "}", "a.sound.json"), cause));
  EXPECT_TRUE(fails_with(parse_sound_desc(R"({"format":2,"granular":{}})", "a.sound.json"), "format 2 is newer"));
  EXPECT_TRUE(fails_with(parse_sound_desc(R"({"zzfx":{}})", "a.sound.json"), R"("format" is missing)"));
}

TEST(Mres, ReadsAZzfxStream) {
  const SoundDesc desc = parsed_desc(R"({"format": 2, "uid": "r_1", "type": "ZzfxStream", "props": {
      "ResourceName": "Coin", "Frequency": 925, "Shape": "Triangle", "PitchRandomness": 0, "PitchJumpTime": 0.09,
      "LoadMode": "Memory", "File": "", "BitCrush": "NaN", "Loop": true, "LoopStart": 0.02, "LoopEnd": 0}})");
  EXPECT_EQ(desc.source,
            (SoundSource{ZzfxParams{.randomness = 0, .frequency = 925, .shape = 1, .pitch_jump_time = 0.09}}));
  EXPECT_EQ(desc.settings, (SoundSettings{.name = "Coin", .loop = true, .loop_start = 0.02}));
  EXPECT_EQ(desc.warnings.size(), 1U);
}

TEST(Mres, FaultsAreNamed) {
  EXPECT_TRUE(fails_with(parse_sound_desc(R"({"format":2,"uid":"","type":"Material","props":{"Albedo":1}})", "a.mres"),
                         "\"Material\""));
  EXPECT_TRUE(fails_with(parse_sound_desc(R"({"format":3,"type":"ZzfxStream"})", "a.mres"), "format 3 is newer"));
  EXPECT_TRUE(fails_with(parse_sound_desc(R"({"format":2,"type":"ZzfxStream","props":{"Tremelo":1}})", "a.mres"),
                         "\"Tremolo\"?"));
}

TEST(SoundSaving, PathsStillLeadToTheirFilesFromAnotherFolder) {
  const TempFolder folder;
  const auto first = folder.write("a/step.sound.json", R"({"format":1,"variations":["wav/1.wav", "../2.wav"]})");
  const auto second = folder.write("b/c/copy.sound.json", "");
  ASSERT_TRUE(save_sound_desc(*load_sound_desc(to_utf8(first)), second));
  EXPECT_EQ(file_contents(second),
            "{\n  \"format\": 1,\n  \"variations\": [\n    \"../../a/wav/1.wav\",\n    \"../../2.wav\"\n  ]\n}\n");
}

TEST(SoundSaving, WhatCouldNotBeReadBackLeavesTheFileAlone) {
  const TempFolder folder;
  const auto file = folder.write("a.sound.json", "precious");
  EXPECT_TRUE(fails_with(save_sound_desc({.settings = {.pitch = 0}}, file), "pitch: must be from 0.01 to 16"));
  EXPECT_EQ(file_contents(file), "precious");
}

}  // namespace
}  // namespace knell::test
