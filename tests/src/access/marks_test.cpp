#include <gtest/gtest.h>

#include <set>

#include "knell/random.hpp"
#include "stage.hpp"

namespace knell::test {
namespace {

struct ScreenBox {
  float left, top, right, bottom;
  bool overlaps(const ScreenBox& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

ScreenBox box_round(const DrawShape& shape) {
  const auto [left, right] = std::ranges::minmax(shape.points, {}, &ScreenPoint::x);
  const auto [top, bottom] = std::ranges::minmax(shape.points, {}, &ScreenPoint::y);
  return {left.x, top.y, right.x, bottom.y};
}

ScreenBox box_round(const DrawText& text) {
  const float half = text.backing_width(0.6F * text.size * static_cast<float>(text.text.size())) / 2;
  return {text.centre.x - half, text.centre.y - text.size * 0.69F, text.centre.x + half,
          text.centre.y + text.size * 0.69F};
}

// The arc is the open line, and the symbol the closed shape, in the category's colour.
DrawShape part_of_mark(const DrawList& list, Category category, bool closed) {
  const Colour colour = CategorySettings::defaults(category).colour;
  const auto found = std::ranges::find_if(list.shapes, [&](const DrawShape& shape) {
    return shape.closed == closed && shape.colour.red == colour.red && shape.colour.green == colour.green;
  });
  return found != list.shapes.end() ? *found : DrawShape{{{}}};
}

TEST(Marks, SitOnTheRingAtTheSoundsBearingWithAheadAtTheTop) {
  for (const float bearing : {0.0F, 40.0F, 90.0F, 179.0F, -120.0F}) {
    Stage stage;
    stage.engine.play(hiss(1), {.position = on_bearing(bearing, 4)});
    stage.run(0.1);
    ASSERT_EQ(stage.access.marks().size(), 1U);
    EXPECT_NEAR(stage.access.marks()[0].bearing, bearing, 0.1);
    const DrawShape arc = part_of_mark(stage.access.draw(1920, 1080), Category::effects, false);
    const ScreenPoint middle = arc.points[arc.points.size() / 2];
    EXPECT_NEAR(middle.x, 960 + on_bearing(bearing, 270).x, 1);
    EXPECT_NEAR(middle.y, 540 + on_bearing(bearing, 270).z, 1);
  }
}

TEST(Marks, AreRightInAnyGameSpace) {
  Stage stage({.space = {.up = Space::Up::z, .left_handed = true, .metres_per_unit = 0.01F}});
  stage.engine.set_listener({.position = {500, 0, 170}, .forward = Vec3{1, 0, 0}});
  stage.engine.play(hiss(1), {.position = Vec3{500, 400, 170}});
  stage.run(0.1);
  EXPECT_NEAR(stage.access.marks().at(0).bearing, 90, 0.1);
}

TEST(Marks, PointAcrossTheScreenOfATwoDimensionalGame) {
  Stage stage;
  stage.engine.set_view({0, 0, 800, 600});
  stage.engine.play(hiss(1), {.position = Vec3{780, 300, 0}});
  stage.run(0.1);
  EXPECT_NEAR(stage.access.marks().at(0).bearing, 90, 1);
}

TEST(Marks, DoNotMoveWhenThePlayerLooksAtTheFloor) {
  Stage stage;
  stage.engine.set_listener({.forward = Vec3{0, -1, -0.1F}});
  stage.engine.play(hiss(1), {.position = on_bearing(30, 5)});
  stage.run(0.1);
  EXPECT_TRUE(stage.access.marks().at(0).directional);
  EXPECT_NEAR(stage.access.marks().at(0).bearing, 30, 0.1);
}

TEST(Marks, LingerForEightTenthsOfASecondAndFollowTheHead) {
  Stage stage;
  const Voice voice = stage.engine.play(hiss(0.1), {.position = on_bearing(90, 3)});
  while (stage.engine.is_playing(voice)) stage.run(1.0 / 60);
  stage.engine.set_listener({.forward = on_bearing(60)});
  stage.run(0.7);
  EXPECT_NEAR(stage.access.marks().at(0).bearing, 30, 0.1);
  EXPECT_LT(stage.access.marks().at(0).fade, 0.5);
  stage.run(0.15);
  EXPECT_TRUE(stage.access.marks().empty());
}

TEST(Marks, GrowWithLoudnessAndStopAtTheQuietestLevel) {
  const auto width_at = [](float volume) {
    Stage stage;
    stage.engine.play(hiss(1), {.position = on_bearing(0, 2), .volume = volume});
    stage.run(0.1);
    const ScreenBox box = box_round(part_of_mark(stage.access.draw(1920, 1080), Category::effects, true));
    return box.right - box.left;
  };
  EXPECT_GT(width_at(1), width_at(0.1F) * 1.2);
  EXPECT_GT(width_at(0.1F), width_at(0.01F) * 1.2);
  EXPECT_GT(width_at(0.01F), 10);
  EXPECT_EQ(width_at(0.001F), 0);
}

TEST(Marks, AreThinnerAndLabelledThroughAWall) {
  const auto drawn = [](bool walled) {
    Stage stage;
    if (walled) stage.build({.boxes = {{{-90, -90, -2.1F}, {90, 90, -2}, Material::wood}}});
    stage.change([](AccessSettings& settings) { settings.captions = false; });
    stage.engine.play(hiss(1), {.position = on_bearing(0, 4)});
    stage.run(0.2);
    return stage.access.draw(1920, 1080);
  };
  const DrawList clear = drawn(false), muffled = drawn(true);
  EXPECT_TRUE(clear.texts.empty());
  EXPECT_EQ(muffled.texts.at(0).text, "(muffled)");
  EXPECT_LT(part_of_mark(muffled, Category::effects, false).stroke,
            part_of_mark(clear, Category::effects, false).stroke / 2);
}

TEST(Marks, ShowWithTheVolumeAtZeroAndWithNothingRendering) {
  Stage stage;
  stage.change([](AccessSettings& settings) { settings.edit(Category::master).volume = 0; });
  stage.run(0.2);
  stage.engine.play(hiss(1), {.position = on_bearing(-90, 2), .caption = "Steam"});
  EXPECT_EQ(peak(stage.run(0.2)), 0);
  EXPECT_EQ(stage.access.marks().size(), 1U);

  Stage unheard;
  unheard.engine.play(hiss(1), {.position = on_bearing(-90, 2), .caption = "Steam"});
  unheard.engine.update(0.016);
  unheard.access.update(0.016);
  EXPECT_EQ(unheard.access.marks().size(), 1U);
  EXPECT_TRUE(unheard.shows("Steam (left)"));
}

TEST(Marks, LeaveOutAHiddenCategoryWhichIsStillDescribed) {
  Stage stage;
  stage.change([](AccessSettings& settings) { settings.edit(Category::ambience).visible = false; });
  stage.engine.play(hiss(1), {.position = on_bearing(90, 2), .category = Category::ambience, .caption = "Wind"});
  stage.run(0.2);
  EXPECT_TRUE(stage.access.draw(800, 600).shapes.empty());
  EXPECT_TRUE(stage.lines().empty());
  EXPECT_EQ(stage.access.describe(), "Open air. Wind to your right.");
}

TEST(Marks, EachCategoryHasAShapeOfItsOwn) {
  std::set<MarkShape> shapes{shape_of(Category{"weapons"})};
  for (const Category category : built_in_categories) shapes.insert(shape_of(category));
  EXPECT_EQ(shapes.size(), built_in_categories.size() + 1);
}

// Viénot, Brettel and Mollon's (1999) projections of linear RGB for protanopes and deuteranopes, then CIELAB.
Vec3 lab_for_dichromat(Colour colour, bool protan) {
  const auto linear = [](std::uint8_t byte) { return std::pow(static_cast<float>(byte) / 255, 2.2F); };
  const Vec3 rgb{linear(colour.red), linear(colour.green), linear(colour.blue)};
  const float yellow = dot(rgb, protan ? Vec3{0.1124F, 0.8876F, 0} : Vec3{0.2928F, 0.7072F, 0});
  const Vec3 seen{yellow, yellow,
                  std::max(dot(rgb, protan ? Vec3{0.004F, -0.004F, 1} : Vec3{-0.0223F, 0.0223F, 1}), 0.0F)};
  const float x = std::cbrt(dot(seen, {0.434F, 0.376F, 0.19F})), y = std::cbrt(dot(seen, {0.213F, 0.715F, 0.072F})),
              z = std::cbrt(dot(seen, {0.018F, 0.109F, 0.873F}));
  return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

TEST(Marks, DefaultColoursStayApartForColourBlindPlayers) {
  for (const bool protan : {true, false}) {
    for (const Category a : built_in_categories) {
      for (const Category b : built_in_categories) {
        if (a == b) continue;
        EXPECT_GT(distance(lab_for_dichromat(CategorySettings::defaults(a).colour, protan),
                           lab_for_dichromat(CategorySettings::defaults(b).colour, protan)),
                  10)
            << a.name() << ", " << b.name();
      }
    }
  }
}

void expect_readable(const Stage& stage, float width, float height) {
  EXPECT_LE(stage.access.marks().size(), max_marks);
  EXPECT_LE(stage.lines().size(), caption_lines);
  const DrawList list = stage.access.draw(width, height);
  std::vector<ScreenBox> boxes;
  boxes.reserve(list.texts.size() + list.shapes.size());
  for (const DrawText& text : list.texts) boxes.push_back(box_round(text));
  for (const DrawShape& shape : std::span(list.shapes).subspan(1)) {
    const bool is_shadow = shape.colour.red + shape.colour.green + shape.colour.blue == 0;
    if (shape.closed && !is_shadow) boxes.push_back(box_round(shape));
  }
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    EXPECT_TRUE(boxes[i].left >= 0 && boxes[i].top >= 0 && boxes[i].right <= width && boxes[i].bottom <= height);
    for (std::size_t j = 0; j < i; ++j) EXPECT_FALSE(boxes[i].overlaps(boxes[j])) << i << " and " << j;
  }
}

TEST(Marks, StayReadableAmongAThousandSoundsAtNoVolumeAndKeepTheImportantOne) {
  Stage stage({.voices = 64});
  stage.build({.boxes = {{{-90, -90, 2}, {90, 90, 2.05F}, Material::wood}}});
  stage.change([](AccessSettings& settings) { settings.edit(Category::master).volume = 0; });
  Random random{7};
  const Sound noise = hiss(0.5);
  for (int i = 0; i < 1000; ++i) {
    stage.engine.play(noise, {.position = on_bearing(random.uniform(0, 360), random.uniform(3, 40)),
                              .loop = true,
                              .category = built_in_categories[1 + random.below(4)],
                              .caption = "Machine " + std::to_string(i)});
  }
  stage.run(0.5);
  stage.engine.play(noise, {.position = on_bearing(-90, 30),
                            .volume = 0.3F,
                            .loop = true,
                            .category = Category::voice,
                            .priority = 5,
                            .caption = "Help!"});
  int changes = 0;
  for (int frame = 0; frame < 180; ++frame) {
    const std::vector<std::string> before = stage.lines();
    stage.run(1.0 / 60);
    changes += int{stage.lines() != before};
    expect_readable(stage, 1920, 1080);
    expect_readable(stage, 640, 480);
  }
  EXPECT_GE(stage.access.marks().size(), 8U);
  EXPECT_EQ(stage.access.marks().at(0).category, Category::voice);
  EXPECT_TRUE(stage.shows("Help! (left)"));
  EXPECT_LE(changes, 5);
}

}  // namespace
}  // namespace knell::test
