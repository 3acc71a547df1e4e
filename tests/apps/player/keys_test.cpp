#include "game/keys.hpp"

#include <gtest/gtest.h>

#include "support/files.hpp"

namespace knell::player {
namespace {

Keys keys_from(const std::string& text) {
  test::TempFolder folder;
  return Keys{QString::fromStdU16String(folder.write("keys.ini", text).u16string())};
}

TEST(KeyFile, IsReadAsPeopleTypeIt) {
  const Keys keys = keys_from(
      "\xef\xbb\xbf[Keys]\r\nPing = page up # was Q\r\nsprint=ctrl\rjump=Enter\r\n"
      "door=e\xcc\x81\r\n");
  EXPECT_EQ(keys.action_of(Qt::Key_PageUp), Action::ping);
  EXPECT_EQ(keys.action_of(Qt::Key_Q), Action::look_up);
  EXPECT_EQ(keys.action_of(Qt::Key_Control), Action::sprint);
  EXPECT_EQ(keys.action_of(Qt::Key_Return), Action::jump);
  EXPECT_EQ(keys.action_of(Qt::Key_Enter), Action::jump);
  EXPECT_EQ(keys.action_of(Qt::Key_Eacute), Action::door);
}

TEST(KeyFile, ASaveKeepsCommentsAndOutranksWhatWasTyped) {
  test::TempFolder folder;
  const auto path = folder.write("keys.ini", "# mine\n[Keys]\nPing=P\n");
  const QString file = QString::fromStdU16String(path.u16string());
  ASSERT_TRUE(Keys{file}.bind(Action::ping, Qt::Key_Semicolon));
  EXPECT_EQ(Keys{file}.name_of(Action::ping), "Semicolon");
  EXPECT_TRUE(test::file_contents(path).starts_with("# mine\n[Keys]\nforward=W\n"));
}

TEST(KeyFile, SaysWhatItIgnoresAndUsesTheRest) {
  testing::internal::CaptureStderr();
  const Keys keys = keys_from("fly=F\ndoor=Knob\njump=P\nping=P\ntour: Y\n");
  const std::string said = testing::internal::GetCapturedStderr();
  for (const char* cause :
       {":1: fly=F: there is no such action", "door=Knob: there is no such key", "ping=P: another", "not ACTION=KEY"}) {
    EXPECT_NE(said.find(cause), std::string::npos) << said;
  }
  EXPECT_EQ(keys.action_of(Qt::Key_P), Action::jump);
  EXPECT_EQ(keys.action_of(Qt::Key_Q), Action::ping);
}

}  // namespace
}  // namespace knell::player
