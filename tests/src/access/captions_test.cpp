#include <gtest/gtest.h>

#include "knell/material.hpp"
#include "knell/physics.hpp"
#include "knell/random.hpp"
#include "stage.hpp"

namespace knell::test {
namespace {

using Lines = std::vector<std::string>;

TEST(CaptionText, ComesFromTheCaptionOrKindAndMaterialOrName) {
  const MaterialTable materials;
  const auto text = [&](const Cue& cue) { return caption_of(cue, materials); };
  EXPECT_EQ(text({.kind = CueKind::impact, .material = Material::metal}), "Metal impact");
  EXPECT_EQ(text({.kind = CueKind::impact, .material = Material::metal, .caption = "Bell"}), "Bell");
  EXPECT_EQ(text({.kind = CueKind::impact, .material = Material::standard}), "Impact");
  EXPECT_EQ(text({.kind = CueKind::breakage, .material = Material::glass}), "Glass breaks");
  EXPECT_EQ(text({.kind = CueKind::footstep, .material = Material::gravel}), "Footsteps on gravel");
  EXPECT_EQ(text({.kind = CueKind::ping, .material = Material::stone}), "Ping");
  EXPECT_EQ(text({.category = Category::impacts, .material = Material::metal}), "Metal impact");
  EXPECT_EQ(text({.name = "door_creak"}), "Door creak");
  EXPECT_EQ(text({.name = "sounds/door_creak_02.wav"}), "Door creak");
  EXPECT_EQ(text({.name = "C:\\Game, v1.2\\dog bark (3).OGG"}), "Dog bark");
  EXPECT_EQ(text({.name = "Mr. Smith"}), "Mr. Smith");
  EXPECT_EQ(text({.name = "sounds/0042.wav"}), "Sound");
  EXPECT_EQ(text({.category = Category::voice, .name = "vo_intro_3.opus"}), "Voice");
  EXPECT_EQ(text({.category = Category::voice, .name = "vo_intro_3"}), "Voice") << "as a sound file is named";
  EXPECT_EQ(text({.category = Category::music, .name = "zzfx(...[,,925])"}), "Music");
}

TEST(CaptionText, AllOfItCanBeTranslated) {
  Stage stage;
  for (const Phrase& phrase : Wording::english()) stage.access.wording().set(std::string(phrase.key), "#");
  stage.access.wording().set("caption.impact_of", "Choc de {material}");
  stage.access.wording().set("material.metal", "métal");
  stage.access.wording().set("caption.impact.wood", "Toc");
  stage.access.wording().set("caption.with_side", "[{side}] {caption}");
  stage.access.wording().set("side.left", "à gauche");
  stage.access.wording().set("describe.sound", "{caption}{way}");
  stage.engine.play(hiss(0.2), {.position = on_bearing(-90, 2), .kind = CueKind::impact, .material = Material::metal});
  stage.engine.play(hiss(0.2), {.position = on_bearing(0, 3), .kind = CueKind::impact, .material = Material::wood});
  stage.run(0.1);
  EXPECT_EQ(stage.lines(), (Lines{"[à gauche] Choc de métal", "Toc"}));
  EXPECT_EQ(stage.access.describe(), "##Choc de métal##Toc#");
}

TEST(CaptionText, BracesInAValueOrWithoutAFieldStayText) {
  Wording wording;
  wording.set("x", "{b}{a} {c} {");
  EXPECT_EQ(wording.fill("x", {{"a", "{b}"}, {"b", "2"}}), "2{b} {c} {");
}

TEST(Captions, SayTheSideAndMuffled) {
  for (const auto& [bearing, line] : {std::pair{0.0F, "Knock"},
                                      {80.0F, "Knock (right)"},
                                      {-60.0F, "Knock (left, muffled)"},
                                      {165.0F, "Knock (behind)"}}) {
    Stage stage;
    stage.build({.boxes = {{{-2.05F, -90, -90}, {-2, 90, 90}, Material::wood}}});
    stage.engine.play(hiss(0.1), {.position = on_bearing(bearing, 4), .caption = "Knock"});
    stage.run(0.05);
    EXPECT_EQ(stage.lines(), Lines{line});
  }
}

TEST(Captions, StayLongEnoughToReadAndThenGo) {
  Stage stage;
  stage.engine.play(hiss(0.02), {.caption = "Click"});
  stage.run(1.45);
  EXPECT_TRUE(stage.shows("Click"));
  stage.run(0.2);
  EXPECT_TRUE(stage.lines().empty());
}

TEST(Captions, MergeRepeats) {
  Stage stage;
  for (int step = 0; step < 12; ++step) {
    stage.engine.play(hiss(0.1), {.position = on_bearing(90, 3), .caption = "Drip"});
    stage.run(0.4);
    EXPECT_EQ(stage.lines(), Lines{"Drip (right)"});
  }
}

TEST(Captions, FollowASteadySoundToItsNewSide) {
  Stage stage;
  stage.engine.play(hiss(1), {.position = on_bearing(90, 3), .loop = true, .caption = "Radio"});
  stage.run(2);
  stage.engine.set_listener({.forward = on_bearing(180)});
  stage.run(0.1);
  EXPECT_EQ(stage.lines(), Lines{"Radio (left)"});
  stage.run(10);
  EXPECT_TRUE(stage.lines().empty());
}

TEST(Captions, WaitTheirTurnAndLetImportantOnesGoFirst) {
  Stage stage;
  for (const char* caption : {"One", "Two", "Three"}) {
    stage.engine.play(hiss(0.05), {.caption = caption});
    stage.run(0.1);
  }
  stage.engine.play(hiss(0.05), {.volume = 0.1F, .priority = 3, .caption = "Alarm"});
  stage.run(0.6);
  EXPECT_EQ(stage.lines(), (Lines{"Two", "Alarm"}));
  stage.run(1);
  EXPECT_EQ(stage.lines(), (Lines{"Alarm", "Three"}));
}

TEST(Captions, ThatWaitedSayWhereTheSoundIsNowOrAreDroppedAsStale) {
  Stage stage;
  for (const char* caption : {"One", "Two", "Stale", "Bark"}) {
    stage.engine.play(hiss(caption[0] == 'B' ? 1 : 0.05), {.position = on_bearing(90, 3), .caption = caption});
    stage.run(0.05);
  }
  stage.engine.play(hiss(0.05), {.priority = 1, .caption = "Alarm"});
  stage.engine.play(hiss(0.05), {.priority = 1, .caption = "Siren"});
  stage.engine.set_listener({.forward = on_bearing(180)});
  stage.run(2.45);
  EXPECT_EQ(stage.lines(), Lines{"Bark (left)"});
}

TEST(Captions, PutWhatMovedBeforeWhatItHitAndDropStaleKnocks) {
  Stage stage;
  stage.engine.impact({.position = on_bearing(0, 2), .a = Material::rubber, .b = Material::metal});
  stage.run(0.8);
  EXPECT_EQ(stage.lines(), (Lines{"Rubber impact", "Metal impact"}));
  stage.engine.impact({.position = on_bearing(0, 3), .a = Material::plastic, .b = Material::stone});
  stage.run(0.1);
  EXPECT_EQ(stage.lines(), (Lines{"Rubber impact", "Plastic impact"}));
  for (int tick = 0; tick < 20; ++tick) {
    stage.run(0.1);
    EXPECT_FALSE(stage.shows("Stone impact"));
  }
}

TEST(Captions, SayThatABallRollsAndNotTheFloor) {
  Stage stage;
  stage.engine.physics().preload(Material::stone);
  for (int tick = 0; tick < 60; ++tick) {
    stage.engine.physics().report(Contact{.a = {1, Material::metal, 10, 0.3F},
                                          .b = {2, Material::stone},
                                          .point = on_bearing(0, 2),
                                          .normal = {0, 1, 0},
                                          .travel = Vec3{3, 0, 0}});
    stage.run(1.0 / 60);
  }
  EXPECT_EQ(stage.lines(), Lines{"Metal rolling"});
}

TEST(Captions, ALoneKnockOutwaitsTheLineOfTheSoundThatCausedIt) {
  Stage stage;
  stage.engine.play(hiss(5), {.category = Category::music, .caption = "Music"});
  stage.engine.play(hiss(0.05), {.caption = "Blip"});
  stage.run(0.7);
  stage.engine.impact({.position = on_bearing(0, 2), .a = Material::wood, .b = Material::stone});
  stage.run(0.9);
  EXPECT_EQ(stage.lines(), (Lines{"Music", "Wood impact"}));
}

TEST(Captions, ShowEveryWordOfALongOneInPagesOfTwoLinesOfForty) {
  Random random{3};
  for (int trial = 0; trial < 8; ++trial) {
    std::string caption, letters;
    for (int word = 0; word < 14; ++word) {
      for (auto count = 1 + random.below(word == 7 ? 60 : 12); count > 0; --count) {
        const std::string letter =
            random.chance(0.3F) ? "語" : std::string(1, static_cast<char>('a' + random.below(26)));
        caption += letter;
        letters += letter;
      }
      caption += random.chance(0.2F) ? "\r\n" : " ";
    }
    Stage stage;
    stage.engine.play(hiss(0.05), {.caption = caption});
    std::string seen;
    Lines page;
    for (int tick = 0; tick < 100; ++tick) {
      stage.engine.update(0.25);
      stage.access.update(0.25);
      if (std::exchange(page, stage.lines()) == stage.lines()) continue;
      EXPECT_LE(page.size(), 2U);
      for (const std::string& line : page) {
        EXPECT_LE(std::ranges::count_if(line, [](char byte) { return (byte & 0xc0) != 0x80; }), 40);
        seen += line;
      }
    }
    std::erase(seen, ' ');
    EXPECT_EQ(seen, letters);
  }
}

TEST(Speech, EachLineShowsWhileItIsSpokenHoweverFastTheTalk) {
  Random random{5};
  Stage stage;
  stage.engine.play(hiss(1), {.loop = true, .category = Category::music, .caption = "Music"});
  for (int line = 0; line < 24; ++line) {
    const std::string tag = "L" + std::to_string(line) + "x";
    std::string words = tag;
    for (auto count = 2 + random.below(30); count > 0; --count) words += " " + tag;
    const double seconds = static_cast<double>(words.size()) / random.uniform(17, 24);
    stage.engine.play(hiss(seconds),
                      {.category = Category{line % 2 == 0 ? "voice" : "voice/radio"}, .priority = 1, .caption = words});
    stage.run(0.05);
    for (double time = 0.05; time < seconds; time += 0.1) {
      ASSERT_TRUE(std::ranges::any_of(stage.lines(), [&](const std::string& shown) { return shown.starts_with(tag); }))
          << line << " at " << time;
      stage.run(0.1);
    }
  }
}

TEST(Speech, PagesTurnWithTheSoundThroughRestsPitchAndPauses) {
  std::string words;
  for (const char letter : std::string{"aabbcc"}) words += std::string(39, letter) + " ";
  Signal samples = white_noise(18);
  std::fill(samples.begin() + 2 * 48000, samples.begin() + 5 * 48000, 0.0F);
  Stage stage;
  const auto page_after = [&](double seconds) {
    stage.run(seconds);
    return stage.lines().empty() ? ' ' : stage.lines()[0][0];
  };
  const Voice voice =
      stage.engine.play(Sound::from_samples({.interleaved = samples}), {.category = Category::voice, .caption = words});
  EXPECT_EQ(page_after(4.5), 'a');
  EXPECT_EQ(page_after(1.4), 'a');
  EXPECT_EQ(page_after(0.2), 'b');
  stage.engine.pause(voice);
  EXPECT_EQ(page_after(5), ' ');
  stage.engine.resume(voice);
  stage.engine.set_pitch(voice, 2);
  EXPECT_EQ(page_after(0.1), 'b');
  EXPECT_EQ(page_after(2.7), 'b');
  EXPECT_EQ(page_after(0.3), 'c');
  EXPECT_EQ(page_after(2.8), 'c');
  EXPECT_EQ(page_after(1.3), ' ');
}

TEST(Captions, ScaleToFortySixPixelsAndBeyondOnABacking) {
  Stage stage;
  stage.engine.play(hiss(1), {.caption = std::string(40, 'n')});
  stage.run(0.1);
  for (const float size : {46.0F, 72.0F}) {
    stage.change([&](AccessSettings& settings) { settings.caption_size = size; });
    EXPECT_FLOAT_EQ(stage.access.draw(1920, 1080).texts.at(0).size, size);
    EXPECT_FLOAT_EQ(stage.access.draw(3840, 2160).texts.at(0).size, 2 * size);
  }
  EXPECT_GT(stage.access.draw(1920, 1080).texts.at(0).backing.alpha, 190);
  stage.change([](AccessSettings& settings) { settings.captions = settings.visualizer = false; });
  const DrawList nothing = stage.access.draw(1920, 1080);
  EXPECT_TRUE(nothing.texts.empty() && nothing.shapes.empty());
}

TEST(WebVtt, ALineKeepsOneCueWhileOthersComeAndGo) {
  CaptionTrack track;
  track.record(1, Lines{"Knock"});
  track.record(1.02, Lines{"Knock", "Bell"});
  track.record(2.5, Lines{"Bell"});
  track.record(2.52, Lines{"Knock"});
  EXPECT_EQ(track.webvtt(5),
            "WEBVTT\n\n00:00:01.000 --> 00:00:02.500\nKnock\n\n00:00:01.020 --> 00:00:02.520\nBell\n"
            "\n00:00:02.520 --> 00:00:05.000\nKnock\n");
}

TEST(WebVtt, JoinsLinesThatShowTogetherAndKeepsTextAsText) {
  CaptionTrack track;
  track.record(0, {});
  track.record(0.5, Lines{"<b>A & B</b> --> C"});
  track.record(1, Lines{"<b>A & B</b> --> C"});
  track.record(2, {});
  track.record(3661.25, Lines{"One\n\ntwo", "Three"});
  EXPECT_EQ(track.webvtt(3662),
            "WEBVTT\n\n00:00:00.500 --> 00:00:02.000\n&lt;b&gt;A &amp; B&lt;/b&gt; --&gt; C\n"
            "\n01:01:01.250 --> 01:01:02.000\nOne  two\nThree\n");
  EXPECT_EQ(CaptionTrack{}.webvtt(5), "WEBVTT\n");
}

}  // namespace
}  // namespace knell::test
