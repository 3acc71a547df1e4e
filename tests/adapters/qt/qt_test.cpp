#include "knell/qt.hpp"

#include <QtTest/qtestkeyboard.h>
#include <QtTest/qtestmouse.h>
#include <gtest/gtest.h>

#include <QApplication>
#include <QCheckBox>
#include <QListWidget>
#include <QMenu>
#include <QMessageBox>
#include <QPainter>
#include <QPushButton>
#include <QSlider>
#include <QSpinBox>
#include <QVBoxLayout>

#include "knell/access.hpp"
#include "knell/qt_plan.hpp"
#include "support/earcons.hpp"

namespace knell::test {
namespace {

class QtWidgets : public testing::Test {
 protected:
  QtWidgets() {
    qt::attach_earcons(window, engine);
    window.show();
    EXPECT_TRUE(QTest::qWaitForWindowActive(&window));
  }

  // Made after the earcons were attached.
  template <class Widget>
  Widget* add() {
    auto* widget = new Widget;
    column.addWidget(widget);
    widget->show();
    widget->setFocus();
    QApplication::processEvents();
    hear_interface(engine);
    return widget;
  }

  int argc = 3;
  std::array<const char*, 4> argv{"test", "-platform", "offscreen"};
  QApplication application{argc, const_cast<char**>(argv.data())};
  Engine engine;
  QWidget window;
  QVBoxLayout column{&window};
};

TEST_F(QtWidgets, ButtonsSoundFocusPressToggleBackAndError) {
  auto* box = add<QCheckBox>();
  auto* button = add<QPushButton>();
  QTest::keyClick(button, Qt::Key_Space);
  EXPECT_TRUE(hears_only(engine, Earcon::press));
  QTest::keyClick(button, Qt::Key_Tab);
  EXPECT_TRUE(hears_only(engine, Earcon::focus));
  QTest::keyClick(box, Qt::Key_Space);
  EXPECT_TRUE(hears_only(engine, Earcon::toggle_on));
  QTest::mouseClick(box, Qt::LeftButton, {}, {6, box->height() / 2});
  EXPECT_TRUE(hears_only(engine, Earcon::toggle_off));
  QTest::keyClick(box, Qt::Key_Escape);
  EXPECT_TRUE(hears_only(engine, Earcon::back));
  button->setEnabled(false);
  QTest::mouseClick(button, Qt::LeftButton);
  EXPECT_TRUE(hears_only(engine, Earcon::error));
}

TEST_F(QtWidgets, ValuesSoundTheirPlaceButNotWhenTheProgramSetsThem) {
  auto* slider = add<QSlider>();
  QTest::keyClick(slider, Qt::Key_End);
  EXPECT_TRUE(hears_only(engine, Earcon::slider, 1));
  auto* spin = add<QSpinBox>();
  spin->setRange(0, 4);
  QTest::keyClick(spin, Qt::Key_Up);
  EXPECT_TRUE(hears_only(engine, Earcon::slider, 0.25F));
  QApplication::processEvents();
  slider->setValue(3);
  spin->setValue(3);
  EXPECT_TRUE(hears_nothing(engine));
}

TEST_F(QtWidgets, ListsMenusAndWarningsSound) {
  auto* list = add<QListWidget>();
  list->addItems({"a", "b"});
  list->setCurrentRow(0);
  QTest::keyClick(list, Qt::Key_Down);
  EXPECT_TRUE(hears_only(engine, Earcon::focus));
  QMenu menu(&window);
  menu.addAction("Fog")->setCheckable(true);
  menu.popup({});
  QTest::keyClick(&menu, Qt::Key_Down);
  EXPECT_TRUE(hears_only(engine, Earcon::focus));
  QTest::keyClick(&menu, Qt::Key_Return);
  EXPECT_TRUE(hears_only(engine, Earcon::toggle_on));
  QApplication::processEvents();
  QMessageBox warning(QMessageBox::Warning, "", "No", QMessageBox::Ok, &window);
  warning.show();
  EXPECT_TRUE(hears_only(engine, Earcon::error));
}

TEST_F(QtWidgets, AnotherWindowStaysSilent) {
  QPushButton stranger;
  stranger.show();
  hear_interface(engine);
  QTest::mouseClick(&stranger, Qt::LeftButton);
  EXPECT_TRUE(hears_nothing(engine));
}

TEST_F(QtWidgets, TheOverlayPaintsAMarkOnTheSoundsSide) {
  Access access{engine};
  engine.play(Sound::from_samples({.interleaved = sine(440, 1)}), {.position = Vec3{3, 0, 0}});
  engine.update(0.016);
  access.update(0.016);
  QImage image(800, 600, QImage::Format_RGB32);
  image.fill(Qt::blue);
  QPainter painter(&image);
  qt::paint(painter, access.draw(800, 600));
  EXPECT_GT(image.pixelColor(400 + 150, 300).red(), 200);
  EXPECT_EQ(image.pixelColor(400 - 170, 300), QColor(Qt::blue));
}

TEST(QtPlan, MapsBothWaysWithNorthAtTheTop) {
  const qt::PlanTransform plan{{0, 0, 200, 100}, {5, 1, 5}, 10};
  EXPECT_EQ(plan.to_screen({6, 0, 3}), QPointF(110, 30));
  EXPECT_EQ(plan.to_world({110, 30}), (Vec3{6, 1, 3}));
}

}  // namespace
}  // namespace knell::test
