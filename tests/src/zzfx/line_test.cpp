#include <gtest/gtest.h>

#include <bit>
#include <clocale>
#include <cmath>

#include "knell/random.hpp"
#include "knell/zzfx.hpp"

namespace knell::test {
namespace {

constexpr ZzfxParams pasted_blip{.frequency = 500, .attack = 0.02, .release = 0.3};

std::string line_error(std::string_view text) {
  const Result<ZzfxLine> line = read_zzfx_line(text);
  return line ? "no error" : line.error().message;
}

TEST(ZzfxLine, ReadsEverySpelling) {
  for (const std::string_view text : {
           "zzfx(...[,,500,.02,,.3]); // Blip 7",
           "zzfx(1,.05,500,.02,0,.3,0,1,0,0,0,0,0,0,0,0,0,1,0,0,0); // Hit (2), [old]",
           "zzfx(1,.05,500,.02,0,.3,0,1,0,0,0,0,0,0,0,0,0,1,0,0,0,)",
           "new Sound([,,500,.02,,.3]); // Blip 7",
           "new Sound([,,500,.02,,.3], 40, .5).play(vec2(1, 2));",
           "zzfx({nil,nil,500,.02,nil,.3}) -- Blip 7",
           "zzfx{nil,nil,500,.02,nil,.3}",
           "const hit2 = new LJS.Sound([,,500,.02,,.3]);",
           "hit: [, , 500, 0.02, , 0.3],",
           R"({"hit": [null, null, 500, 0.02, null, 0.3]})",
           "sounds[2] = [,,500,.02,,.3];",
           "zzfxG(...[,,500,.02,,.3])",
           "zzfxP(zzfxG(...[,,500,.02,,.3]))",
           "ZZFX.play(...[,,500,.02,,.3])",
           "hit = () => zzfx([,,500,.02,,.3]);",
           "hit = (a, b) => zzfx(...[,,500,.02,,.3])",
           "function hit() { if (on) zzfx(1,.05,500,.02,0,.3); }",
           "setTimeout(() => zzfx(...[,,500,.02,,.3]), 100)",
           "play('hit', [,,500,.02,,.3])",
           "z(1,.05,500,.02,0,.3)",
           "<button onClick=zzfx(...[,,500,.02,,.3])>",
           R"x(<a href="#" onclick="zzfx(...[,,500,.02,,.3])">Hit</a>)x",
           "zzfx(void 0,void 0,500,.02,void 0,.3)",
           "zzfx(undefined,undefined,500,.02,undefined,.3)",
           "ZZFX(UNDEFINED,NULL,+500.,.02,,.3)",
           "[,,5e2,2e-2,,.3]",
           "[,,5E+2,2E-2,,.3,,,]",
           "[,,500,\n.02,,.3]",
           "\xEF\xBB\xBF[,,500, // pitch\r\n\t.02,,.3]\r\n",
           ",,500,.02,,.3",
           "null,null,500,.02,void(0),.3;",
           "/* hit */ [,,500,.02,,.3]",
           "// was [,,90]\n[,,500,/* 1, 2 */.02,,.3]",
           "zzfx([None,None,500,.02,None,.3])  # hit",
           "zzfx(*[None,None,500,.02,None,.3])",
           "[null,null,500,0.02,null,0.3]",
           "zzfx(…[,,500,\xC2\xA0.02,,.3])",
       }) {
    const Result<ZzfxLine> line = read_zzfx_line(text);
    ASSERT_TRUE(line) << text << ": " << line.error().message;
    EXPECT_EQ(write_zzfx_line(line->params), write_zzfx_line(pasted_blip)) << text;
    EXPECT_TRUE(looks_like_zzfx_line(text)) << text;
  }
}

TEST(ZzfxLine, EmptyListsAreAllDefaults) {
  for (const std::string_view text : {"zzfx(); // Sound Default", "new Sound([]);", "zzfx({})", "zzfx(...[])", "[]"})
    EXPECT_EQ(read_zzfx_line(text)->params, ZzfxParams{}) << text;
}

TEST(ZzfxLine, TheCommentIsTheName) {
  EXPECT_EQ(read_zzfx_line("zzfx(1); // Hit (2), [old]\r\n")->name, "Hit (2), [old]");
  EXPECT_EQ(read_zzfx_line("zzfx({}) -- Pièce")->name, "Pièce");
  EXPECT_EQ(read_zzfx_line("/* hit */ [,,500]")->name, "hit");
  EXPECT_EQ(read_zzfx_line(",,500 # hit")->name, "hit");
  EXPECT_EQ(read_zzfx_line("[,,500, // pitch\n.02]")->name, "");
}

TEST(ZzfxLine, KeepsZerosNegativesAndValuesBeyondTheSliders) {
  EXPECT_EQ(read_zzfx_line("[,0,500,,.1,0]")->params,
            (ZzfxParams{.randomness = 0, .frequency = 500, .sustain = 0.1, .release = 0}));
  EXPECT_EQ(read_zzfx_line("[7,,−60,,,,2.5,12,-800]")->params,
            (ZzfxParams{.volume = 7, .frequency = -60, .shape = 2.5, .shape_curve = 12, .slide = -800}));
  EXPECT_NEAR(zzfx_seconds(read_zzfx_line("zzfx(1,.1,500,.2,.05,3,.4,9,.5)")->params), 3.25, 1e-4);
}

TEST(ZzfxLine, ErrorsNameTheSlotAndTheCause) {
  const std::vector<std::pair<std::string, std::string_view>> cases{
      {"zzfx(...[.3*v,,500])", R"(slot 1 (volume): ".3*v" is not a plain number)"},
      {"zzfx(...[t,,500])", "slot 1 (volume)"},
      {"zzfx(...hit)", "slot 1 (volume)"},
      {"[,,Math.min(1,2),.1]", "slot 3 (frequency)"},
      {",,pitch(1,2)", "slot 3 (frequency)"},
      {"Math.min(1,2),,500", "more values"},
      {"[,,500 .02]", "slot 3 (frequency)"},
      {"[,,500;.02]", "slot 3 (frequency)"},
      {",,500,--2", "slot 4 (attack)"},
      {"[,,NaN]", "is not a finite number"},
      {"[,,-Infinity]", "is not a finite number"},
      {"[,,1e999]", "finite"},
      {"[" + std::string(21, ',') + "1]", "slot 22"},
      {"[[[,0,500],[,0,90]],[1]]", "is a list"},
      {"zzfx(...[,,500]);\nzzfx(...[,,90]);", "more than one sound"},
      {"a: [,,500], b: [,,90]", "more than one sound"},
      {",,500\n[,,90]", "slot 3"},
      {"zzfx(...[,,500],1)", "more values"},
      {"zzfx(...[,,500", "no closing ]"},
      {"zzfx(...[,,500)", "no closing ]"},
      {"", "no list"},
      {"500", "no list"},
      {"// zzfx(...[,,500])", "no list"},
      {std::string(zzfx_longest_line + 1, ','), "longer than"},
  };
  for (const auto& [text, cause] : cases)
    EXPECT_NE(line_error(text).find(cause), std::string::npos) << text << " gave " << line_error(text);
}

TEST(ZzfxLine, IsToldFromAFileName) {
  for (const std::string_view name :
       {"coin.wav", "Coin (2).WAV", "a,b.mp3", "fx[1]/hit.sound.json", "Hit (2) #3.wav", "coin", ""})
    EXPECT_FALSE(looks_like_zzfx_line(name)) << name;
  for (const std::string_view line : {"zzfx(...[,,90]); // hit.wav", "zzfx(...[x", ",,500,.3", "[,,1.e3]"})
    EXPECT_TRUE(looks_like_zzfx_line(line)) << line;
}

TEST(ZzfxLine, WritesTheShortestForm) {
  for (const std::string_view text : {"zzfx(...[,,925,.04,.3,.6,1,.3,,6.27,-184,.09,.17])", "zzfx()",
                                      "zzfx(...[0,0,1e3,.001,1e-4,100,,12e3,-.5,1200,15e-6])"})
    EXPECT_EQ(write_zzfx_line(read_zzfx_line(text)->params), text);
}

TEST(ZzfxLine, ANameCannotLeaveItsComment) {
  EXPECT_EQ(write_zzfx_line({}, "a\r\nalert(1)\xE2\x80\xA8x"), "zzfx(); // a  alert(1) x");
}

TEST(ZzfxLine, AnyFiniteValuesRoundTripExactly) {
  Random random{3};
  for (int round = 0; round < 2000; ++round) {
    ZzfxParams params;
    for (const ZzfxParameter& parameter : zzfx_parameters()) {
      const double value = random.chance(0.5F) ? std::bit_cast<double>(random.next()) : random.below(2000) / 100.0;
      if (std::isfinite(value) && random.chance(0.6F)) params.*parameter.member = value;
    }
    const std::string text = write_zzfx_line(params, "Name");
    const Result<ZzfxLine> line = read_zzfx_line(text);
    ASSERT_TRUE(line && line->params == params && line->name == "Name") << text;
  }
}

TEST(ZzfxLine, IgnoresTheLocale) {
  if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) GTEST_SKIP() << "the de_DE.UTF-8 locale is not installed";
  const Result<ZzfxLine> line = read_zzfx_line("[,,500,.02,,.3]");
  const std::string written = write_zzfx_line(pasted_blip);
  std::setlocale(LC_ALL, "C");
  EXPECT_EQ(line->params, pasted_blip);
  EXPECT_EQ(written, "zzfx(...[,,500,.02,,.3])");
}

TEST(ZzfxTable, SlidersSpanTheirRangesInOrder) {
  for (const ZzfxParameter& parameter : zzfx_parameters()) {
    EXPECT_EQ(parameter.slider_value(0), parameter.slider_min) << parameter.name;
    EXPECT_EQ(parameter.slider_value(1), parameter.slider_max) << parameter.name;
    EXPECT_EQ(parameter.slider_value(parameter.slider_position(parameter.default_value())), parameter.default_value());
    EXPECT_EQ(parameter.slider_position(1e9), 1) << parameter.name;
    for (int step = 0; step < 100; ++step)
      EXPECT_LE(parameter.slider_value(step / 100.0), parameter.slider_value((step + 1) / 100.0));
  }
}

}  // namespace
}  // namespace knell::test
