#pragma once

#include <QWidget>
#include <functional>
#include <set>
#include <vector>

#include "audio/analysis.hpp"
#include "widgets/time_view.hpp"

namespace knell::studio {

class Rebuilt;

/// A sound's layers as lanes on one ruler. Drag one for its delay, its edges for its trim, and its corners for fades.
class LaneView : public TimeView {
 public:
  struct Lane {
    Analysis analysis{};
    SoundSettings inherited{};  ///< From the sound file that it names, if any.
  };

  explicit LaneView(const SoundPlace& sound);

  /// The selection, a mute or a solo has changed. None of them is saved.
  std::function<void()> switched;

  void show_lanes(std::vector<Lane> lanes);
  /// Their buttons, to stand at the left.
  Rebuilt* headers() const { return headers_; }
  void follow_document();
  std::size_t selected() const { return selected_; }
  void select(std::size_t index);
  bool is_heard(std::size_t index) const;
  /// Where it is drawn.
  QRectF clip_area(std::size_t index) const;

 protected:
  std::vector<Grip> grips() const override;
  void paint_content(QPainter& painter) override;
  void mousePressEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Clip;
  Clip clip(std::size_t index) const;
  Place layer(std::size_t index) const { return sound().place()["layers"].item(index); }
  QWidget* header(std::size_t index);

  std::vector<Lane> lanes_;
  std::size_t count_ = 0, selected_ = 0;
  std::set<std::size_t> muted_, soloed_;
  Rebuilt* headers_;
  std::vector<std::function<void()>> show_headers_;
};

}  // namespace knell::studio
