#include <QAbstractButton>
#include <QListWidget>

#include "apps/studio/driver.hpp"
#include "knell/scene.hpp"
#include "scene/plan_view.hpp"
#include "sound/sound_editor.hpp"

namespace knell::studio {

class Scenes : public StudioTest {
 protected:
  /// A hall of 12 by 8 m, split by a wall with a door at its north end.
  static constexpr const char* hall = R"json({"format": 1, "duration": 2,
    "geometry": [
      {"box": {"min": [-6, -0.2, -4], "max": [6, 0, 4]}, "material": "stone"},
      {"box": {"min": [-6, 3, -4], "max": [6, 3.2, 4]}, "material": "stone"},
      {"box": {"min": [-6.2, 0, -4], "max": [-6, 3, 4]}, "material": "stone"},
      {"box": {"min": [6, 0, -4], "max": [6.2, 3, 4]}, "material": "stone"},
      {"box": {"min": [-6, 0, -4.2], "max": [6, 3, -4]}, "material": "stone"},
      {"box": {"min": [-6, 0, 4], "max": [6, 3, 4.2]}, "material": "stone"},
      {"name": "divider", "box": {"min": [0, 0, -2.5], "max": [0.3, 3, 4]}, "material": "stone"}],
    "sounds": {"coin": "zzfx(...[,0,925,,1])"},
    "listener": {"position": [-3, 1.7, 2]},
    "emitters": [
      {"name": "first", "sound": "coin", "position": [-4, 1, -2], "loop": true},
      // The radio.
      {"name": "radio", "sound": "zzfx(...[,0,440,,1])", "position": [-1.5, 1.7, 2], "fade_in": 0.25}],
    "timeline": [{"time": 1, "stop": "radio"}]})json";

  PlanView& plan() const { return get<PlanView>(); }
  QPoint at(float x, float z) const { return plan().transform().to_screen({x, 0, z}).toPoint(); }
  void open_hall() {
    open("hall.scene.json", hall);
    ASSERT_TRUE(figures_come_to_say("Room: 100 % enclosed"));
  }
  bool figures_come_to_say(const QString& text) {
    const bool said = eventually([&] { return label("figures").contains(text); });
    EXPECT_TRUE(said) << label("figures").toStdString();
    return said;
  }
  void select(const QString& title) {
    auto& parts = get<QListWidget>("Parts of the scene");
    QListWidgetItem* item = parts.findItems(title, Qt::MatchExactly).at(0);
    parts.scrollToItem(item);
    click(*parts.viewport(), parts.visualItemRect(item).center());
  }
  Scene save_scene() {
    press("Ctrl+S");
    Result<Scene> scene = load_scene(to_path(document().path()));
    if (!scene) throw std::runtime_error{scene.error().message};
    return *std::move(scene);
  }
};

TEST_F(Scenes, FollowADragWithWaysAndFiguresAndStaySilent) {
  open_hall();
  hold(plan(), at(-1.5, 2));
  EXPECT_TRUE(figures_come_to_say("1.5 m away, in sight"));
  move(plan(), at(3, 2));
  // From (-3, 2) round the wall's end at z = -2.5 to (3, 2) is 10.9 m.
  EXPECT_TRUE(figures_come_to_say("0.30 m of stone  ·  the way round is 11."));
  EXPECT_EQ(undo_entries(), 0);
  release(plan(), at(3, 2));

  drag(plan(), at(-3, 2), at(-3, 0));
  hold(plan(), at(-3, 0));
  move(plan(), at(-30, 0));
  EXPECT_TRUE(figures_come_to_say("no reverb"));
  release(plan(), at(-30, 0));
  press("Ctrl+Z");
  EXPECT_EQ(undo_entries(), 3);

  const Scene scene = save_scene();
  EXPECT_LT(distance(*scene.emitters[1].options.position, {3, 1.7F, 2}), 0.06);
  EXPECT_LT(distance(scene.listener.position, {-3, 1.7F, 0}), 0.06);
  EXPECT_EQ(scene.emitters[1].options.fade_in, 0.25);
  EXPECT_EQ(scene.timeline.size(), 1U);
  EXPECT_EQ(preview().engine().stats().started, 0U);
  EXPECT_EQ(preview().engine().listener().position, Vec3{});
  EXPECT_EQ(test::peak(take_mix()), 0);
}

TEST_F(Scenes, HaveHandlesForRangesFacingAndCorners) {
  open_hall();
  select("radio");
  drag(plan(), plan().handles()[1].at.toPoint(), at(2.5, 2));
  drag(plan(), plan().handles()[0].at.toPoint(), at(-1.5, 0));
  select("Listener");
  drag(plan(), plan().handles()[0].at.toPoint(), at(-5, 2));
  select("divider");
  drag(plan(), at(0, -2.5), at(-0.5, -1));
  choose("Material", "glass");
  EXPECT_EQ(undo_entries(), 5);
  const Scene scene = save_scene();
  EXPECT_NEAR(scene.emitters[1].range().min_distance, 2, 0.06);
  EXPECT_NEAR(scene.emitters[1].range().max_distance, 4, 0.06);
  EXPECT_NEAR(scene.listener.forward.x, -1, 0.01);
  EXPECT_LT(distance(scene.geometry[6].box->min, {-0.5F, 0, -1}), 0.06);
  EXPECT_EQ(scene.geometry[6].box->max, (Vec3{0.3F, 3, 4}));
  EXPECT_EQ(scene.geometry[6].box->material, Material::glass);
}

TEST_F(Scenes, GainAndLoseParts) {
  write("wall.obj", "v 2 0 -4\nv 2 3 -4\nv 2 3 4\nv 2 0 4\nf 1 2 3 4\n");
  open_hall();
  double_click(plan(), at(4, -1));
  click("Add box");
  press("Shift+Right");
  answer_with_text("plaster");
  click("Add material");
  type("Absorption", "0.5");
  answer_with_file("wall.obj");
  click("Add mesh");
  choose("Material", "plaster");
  select("first");
  press("Del");
  const Scene scene = save_scene();
  ASSERT_EQ(scene.listed_emitters, 2U);
  EXPECT_LT(distance(*scene.emitters[1].options.position, {4, 1.7F, -1}), 0.06);
  ASSERT_EQ(scene.geometry.size(), 9U);
  EXPECT_EQ(scene.geometry[7].box->min.x, -1);
  EXPECT_EQ(scene.materials[scene.geometry[8].mesh->shape().triangles[0].material].absorption, all_bands(0.5));
  const std::string text = read("hall.scene.json");
  EXPECT_LT(text.find("// The radio."), text.find("\"radio\"")) << "The comment stays with its emitter";
  EXPECT_EQ(plays, 0);
}

TEST_F(Scenes, GiveAMeshsOwnMaterialNamesTheirMaterials) {
  write("wall.obj", "usemtl M_017\nv 2 0 -4\nv 2 3 -4\nv 2 3 4\nf 1 2 3\n");
  open("hall.scene.json", R"({"format": 1, "geometry": [{"mesh": "wall.obj"}]})");
  select("wall.obj");
  answer_with_text("M_017");
  click("Add a name…");
  choose("M_017", "glass");
  EXPECT_EQ(save_scene().geometry[0].mesh->shape().triangles[0].material, Material::glass);
}

TEST_F(Scenes, HaveSlotsThatPlayEditLoadMakeAndClear) {
  write("bell.sound.json", coin_text);
  open_hall();
  select("first");
  for (const char* verb : {"Play", "Edit", "Load", "New inline", "Clear"}) {
    EXPECT_FALSE(get<QAbstractButton>(verb + QString{" sound"}).toolTip().isEmpty());
  }
  click("Play sound");
  EXPECT_NEAR(test::dominant_hz(listen(0.1)), 925, 10);
  EXPECT_TRUE(eventually([&] { return shows_button("Play sound"); }));
  click("Edit sound");
  EXPECT_EQ(get<SoundEditor>().sound().place().name(), "sounds.coin");
  click("Back");
  EXPECT_FALSE(document().is_modified());

  click("Clear sound");
  EXPECT_FALSE(get<QAbstractButton>("Play sound").isEnabled());
  EXPECT_FALSE(save_scene().emitters[0].sound);
  click("New inline sound");
  EXPECT_TRUE(find<SoundEditor>());
  press("Ctrl+Z");
  EXPECT_FALSE(find<SoundEditor>());
  answer_with_file("bell.sound.json");
  click("Load sound");
  EXPECT_EQ(save_scene().emitters[0].sound.settings().name, "Coin");
  click("Edit sound");
  EXPECT_EQ(document().path(), path("bell.sound.json"));
}

TEST_F(Scenes, OpenAnInlineSoundInTheDesignerAndSaveItOut) {
  open_hall();
  select("radio");
  click("Edit sound");
  EXPECT_EQ(field("Frequency"), "440");
  type("Frequency", "660");
  EXPECT_NEAR(test::dominant_hz(listen(0.1)), 660, 10);
  answer_with_file();
  click("Save as file");
  EXPECT_TRUE(find<PlanView>());
  EXPECT_EQ(std::get<ZzfxParams>(saved_sound("radio.sound.json").source).frequency, 660);
  EXPECT_TRUE(preload_sounds(save_scene()));
  EXPECT_NE(read("hall.scene.json").find(R"("sound": "radio.sound.json")"), std::string::npos);
  EXPECT_EQ(undo_entries(), 2);
}

TEST_F(Scenes, ShowTheirFaultInPlaceOfTheFigures) {
  open("bad.scene.json", R"({"format": 1, "emiters": []})");
  EXPECT_TRUE(figures_come_to_say(R"(did you mean "emitters")"));
}

}  // namespace knell::studio
