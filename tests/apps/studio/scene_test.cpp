#include <QAbstractButton>
#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QPointer>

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

  void open_hall() {
    open("hall.scene.json", hall);
    ASSERT_TRUE(figures_come_to_say("Room: 100 % enclosed"));
  }
  bool figures_come_to_say(const QString& text) {
    const bool said = eventually([&] { return label("figures").contains(text); });
    EXPECT_TRUE(said) << label("figures").toStdString();
    return said;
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
  select_part("radio");
  drag(plan(), plan().handles()[1].at.toPoint(), at(2.5, 2));
  drag(plan(), plan().handles()[0].at.toPoint(), at(-1.5, 0));
  select_part("Listener");
  drag(plan(), plan().handles()[0].at.toPoint(), at(-5, 2));
  select_part("divider");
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
  drag(plan(), at(-2, 0), at(2, 0));
  press("Shift+Right");
  answer_with_text("plaster");
  choose_from_button_menu("More", "Material");
  type("Absorption", "0.5");
  answer_with_file("wall.obj");
  choose_from_button_menu("More", "Mesh");
  choose("Material", "plaster");
  select_part("first");
  press("Del");
  const Scene scene = save_scene();
  ASSERT_EQ(scene.listed_emitters, 2U);
  EXPECT_LT(distance(*scene.emitters[1].options.position, {4, 1.7F, -1}), 0.06);
  ASSERT_EQ(scene.geometry.size(), 9U);
  EXPECT_NEAR(scene.geometry[7].box->min.x, -1, 0.06);
  EXPECT_EQ(scene.materials[scene.geometry[8].mesh->shape().triangles[0].material].absorption, all_bands(0.5));
  const std::string text = read("hall.scene.json");
  EXPECT_LT(text.find("// The radio."), text.find("\"radio\"")) << "The comment stays with its emitter";
  EXPECT_EQ(plays, 0);
}

TEST_F(Scenes, PlaceAndTurnAMeshAndShowWhatItsNamesWereTakenFor) {
  write("wall.obj",
        "v 1 0 0\nv 1 0 3\nv 1 4 0\nusemtl M_017\nf 1 2 3\nusemtl OakPlanks\nf 1 2 3\nusemtl sky1\nf 1 2 3\n");
  open("hall.scene.json", R"({"format": 1, "geometry": [{"mesh": "wall.obj"}], "listener": {"position": [3, 1, 3]}})");
  select_part("wall.obj");
  ASSERT_TRUE(eventually([&] { return find<QComboBox>("M_017") != nullptr; }));
  EXPECT_EQ(get<QComboBox>("OakPlanks").currentText(), "guessed: wood");
  EXPECT_EQ(get<QComboBox>("sky1").currentText(), "guessed: left out");
  choose("M_017", "glass");
  choose("OakPlanks", "left out");
  choose("Up axis", "Z is up");
  drag(plan(), at(0, 0), at(2, 0));
  drag(plan(), plan().handles()[0].at.toPoint(), at(-2, 0));
  EXPECT_EQ(undo_entries(), 5);
  expect_every_stop_named();
  const Scene scene = save_scene();
  ASSERT_EQ(scene.geometry[0].mesh->shape().triangles.size(), 1U);
  const MeshTriangle wall = scene.geometry[0].mesh->shape().triangles[0];
  EXPECT_EQ(wall.material, Material::glass);
  // Upright, the corners are (1, 3, 0) and (1, 0, -4). Then a quarter turn to the left, and 2 m along X.
  EXPECT_LT(distance(wall.corners[1], {2, 3, -1}), 0.1);
  EXPECT_LT(distance(wall.corners[2], {-2, 0, -1}), 0.1);
}

TEST_F(Scenes, LeaveAFieldAloneWhenAMeshsNamesCome) {
  write("wall.obj", "v 1 0 0\nv 1 0 3\nv 1 4 0\nusemtl M_017\nf 1 2 3\n");
  open("hall.scene.json", R"({"format": 1, "geometry": [{"mesh": "wall.obj"}]})");
  get<QListWidget>("Parts of the scene").setCurrentRow(2);  // It handles no event, so the survey comes later.
  const QPointer<QLineEdit> scale = &get<QLineEdit>("Scale");
  ASSERT_TRUE(eventually([&] { return find<QComboBox>("M_017") != nullptr; }));
  EXPECT_TRUE(scale && scale->isVisible());
}

TEST_F(Scenes, KeepTheGroundStillUnderADragWhenASurveyComes) {
  open("hall.scene.json", R"json({"format": 1, "emitters": [{"sound": "zzfx(1)", "position": [1, 0, 1]}]})json");
  hold(plan(), at(1, 1));
  const QPoint target = at(3, 1);
  auto level = std::make_shared<Scene>();
  level->geometry.emplace_back().box = MeshBox{{-50, 0, -50}, {90, 3, 50}};
  plan().show_survey({{}, level, {PlanLine{}}, {}, {}});
  move(plan(), target);
  release(plan(), target);
  EXPECT_NEAR(Place{document()}["emitters"].item(0)["position"].point().x, 3, 0.06);
}

TEST_F(Scenes, StandTheListenerInALevelThatIsZUp) {
  write("deck.obj", "v 50 50 20\nv 60 50 20\nv 60 60 20\nv 50 60 20\nf 1 2 3 4\n");
  open("hall.scene.json", R"({"format": 1, "geometry": [{"mesh": "deck.obj", "up": "z", "position": [100, 0, 0]}]})");
  select_part("deck.obj");
  click("Stand the listener in it");
  const Vec3 ears = save_scene().listener.position;
  EXPECT_NEAR(ears.y, 21.7, 0.01);
  EXPECT_LE(std::max(std::abs(ears.x - 155), std::abs(ears.z + 55)), 5);
}

TEST_F(Scenes, GainTwoRoomsAndADoorByKeyboardAlone) {
  start();
  press("Ctrl+Shift+N");
  const auto draw = [this](const QString& tool, const QString& keys) {
    tab_to(tool);
    for (const QString& key : ("Space " + keys).split(' ')) press(key);
  };
  draw("Add room", "Return Shift+Left Shift+Left Shift+Down Shift+Down Return");
  draw("Add room", "Return Shift+Right Shift+Right Shift+Down Shift+Down Return");
  draw("Add box", "Return Esc");
  draw("Add door", "Shift+Down Return Down Down Return");
  EXPECT_EQ(undo_entries(), 3);
  const Scene scene = save_scene();
  const auto things_at = [&scene](Vec3 point) {
    QStringList names;
    for (const ScenePiece& piece : scene.geometry) {
      const Vec3 low = point - piece.box->min, high = piece.box->max - point;
      if (std::min({low.x, low.y, low.z, high.x, high.y, high.z}) > 0) names << to_qt(piece.name);
    }
    return names.join(',');
  };
  EXPECT_EQ(things_at({0, 1, 1}), "room: east wall") << "The rooms share it";
  EXPECT_EQ(things_at({0, 1, 2.5}), "door");
  EXPECT_EQ(things_at({0.05F, 1, 2.5}), "");
  EXPECT_EQ(things_at({0, 2.5, 2.5}), "room: east wall, lintel");
  EXPECT_EQ(things_at({2, 3.1F, 2}), "room 2: ceiling");
  select_part("Listener");
  type("Position X", "2");
  EXPECT_TRUE(figures_come_to_say("100 % enclosed"));
  select_part("room 2: floor");
  plan().setFocus();
  press("Shift+Right");
  select_part("room 2: east wall");
  EXPECT_EQ(field("From X"), "4.9") << "A room goes with its floor";
  click("Remove all of room 2");
  EXPECT_EQ(save_scene().geometry.size(), scene.geometry.size() - 5);
}

TEST_F(Scenes, GainBodiesLinesVolumesAndListeners) {
  open_hall();
  choose_from_button_menu("More", "Line");
  drag(plan(), at(1, -3), at(5, -3));
  drag(plan(), at(3, -3), at(3, -2));
  click("Add a point");
  expect_every_stop_named();
  choose_from_button_menu("More", "Volume");
  drag(plan(), at(2, 0), at(4, 3));
  choose_from_button_menu("More", "Body");
  choose_from_button_menu("More", "Listener");
  press("]");
  EXPECT_EQ(undo_entries(), 7);
  const Scene scene = save_scene();
  EXPECT_LT(distance(*scene.emitters[2].options.position, {1, 0.5F, -2}), 0.1);
  EXPECT_NEAR(scene.emitters[2].along.at(2).x, 6, 0.15);
  EXPECT_LT(distance(scene.emitters[3].options.within->max, {1, 1.5F, 1.5F}), 0.1);
  EXPECT_EQ(scene.bodies.size(), 1U);
  EXPECT_EQ(scene.listener.position.x, -3);
  EXPECT_NEAR(scene.other_listeners.at(0).forward.x, 0.259, 0.002);  // sin 15°
}

TEST_F(Scenes, DuplicateRenameAndRemoveTheirOwnPartsAndKeepTheTimelineInStep) {
  write("other.sound.json", coin_text);
  open_hall();
  pick_file("other.sound.json");
  click(plan(), at(-1.5, 2));
  answer_with_text("wireless");
  press("F2");
  press("Ctrl+D");
  Scene scene = save_scene();
  EXPECT_EQ(scene.emitters.at(2).name, "wireless 2");
  EXPECT_EQ(scene.emitters[scene.timeline.at(0).target.index].name, "wireless");
  click(plan(), at(-1.5, 2));
  press("Del");
  select_part("coin");
  answer_with_text("bell");
  press("F2");
  scene = save_scene();
  EXPECT_TRUE(scene.timeline.empty());
  EXPECT_TRUE(preload_sounds(scene));
  EXPECT_EQ(undo_entries(), 4);
  EXPECT_TRUE(exists("other.sound.json") && !exists("other-2.sound.json"));
}

TEST_F(Scenes, AreHeardFromTheListenerAsItIsDraggedOnceListenIsOn) {
  write_tone("hum.wav", 1000, 1);
  open("field.scene.json", R"({"format": 1, "acoustics": {"air": false}, "listener": {"position": [0, 0, 2]},
    "emitters": [{"name": "hum", "sound": "hum.wav", "loop": true, "position": [0, 0, -2], "max_distance": 1000}]})");
  // The left ear gets 3 dB less of a sound that is straight ahead.
  const auto comes_to_be_heard_from = [this](double metres) { return hears(1000, 0.25 * std::sqrt(0.5) / metres); };
  EXPECT_EQ(test::peak(take_mix()), 0);
  press("Ctrl+L");
  EXPECT_TRUE(comes_to_be_heard_from(4));
  EXPECT_TRUE(comes_to_say_of("hum", "4"));
  hold(plan(), at(0, 2));
  move(plan(), at(0, 0));
  EXPECT_TRUE(comes_to_be_heard_from(2));
  release(plan(), at(0, 0));
  drag(plan(), at(0, -2), at(0, -3));
  EXPECT_TRUE(comes_to_be_heard_from(3));
  EXPECT_EQ(plays, 1) << "Moving starts nothing afresh";
  type("Level", "-6.02");
  EXPECT_TRUE(comes_to_be_heard_from(6));
  expect_every_stop_named();
  press("Esc");
  EXPECT_TRUE(eventually([&] { return !get<QAbstractButton>("Listen").isChecked(); }));
  EXPECT_EQ(preview().playing(), "");
}

TEST_F(Scenes, TakeFilesThatAreDroppedOnThePlanOrASlot) {
  write_tone("a.wav", 300, 0.1);
  write_tone("b.wav", 400, 0.1);
  open("levels/hall.scene.json", hall);
  choose_from_file_menu("b.wav", "Duplicate");
  file_point("b-2.wav");
  answer_with_text("c");
  choose_from_file_menu("b-2.wav", "Rename");
  file_point("c.wav");
  pick_files("a.wav", "b.wav");
  drag_files("a.wav", plan(), at(4, -1));
  drag_files("a.wav", get<QWidget>("Clear sound"), {4, 4});
  press("Ctrl+Z");
  EXPECT_TRUE(exists("c.wav")) << "Undo is of the drop, not of what was last done to files";
  press("Ctrl+Y");
  pick_file("a.wav");
  press("Ctrl+P");
  EXPECT_EQ(undo_entries(), 3);
  const Scene scene = save_scene();
  EXPECT_TRUE(preload_sounds(scene));
  EXPECT_LT(distance(*scene.emitters.at(2).options.position, {4, 1.7F, -1}), 0.06);
  EXPECT_EQ(scene.emitters.at(3).sound.parts().size(), 2U);
  EXPECT_EQ(scene.emitters.at(4).name, "a 2");
}

TEST_F(Scenes, HaveSlotsThatPlayEditLoadMakeAndClear) {
  write("bell.sound.json", coin_text);
  open_hall();
  select_part("first");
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
  select_part("radio");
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
