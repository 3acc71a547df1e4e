#pragma once

#include <QWidget>

class QCheckBox;
class QLabel;

namespace knell::player {

class KeyPage;
class Keys;
class Session;

/// What F1 opens: every setting, and the engine's live figures.
class AudioPanel : public QWidget {
 public:
  AudioPanel(Session& session, Keys& keys);

  void refresh();
  KeyPage& key_page() { return *key_page_; }

 private:
  Session& session_;
  KeyPage* key_page_;
  QCheckBox* record_;
  QLabel* figures_;
  QLabel* voices_;
};

}  // namespace knell::player
