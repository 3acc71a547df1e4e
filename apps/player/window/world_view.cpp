#include "window/world_view.hpp"

#include <QPainter>
#include <algorithm>
#include <utility>

#include "game/session.hpp"
#include "knell/qt.hpp"
#include "knell/qt_plan.hpp"
#include "window/level_renderer.hpp"
#include "window/sources.hpp"

namespace knell::player {
namespace {

// Draws things of the world flat on the screen, over any wall in front of them.
class SceneSketch {
 public:
  SceneSketch(QPainter& painter, const Listener& listener, QSize screen)
      : painter_(painter),
        ears_(listener.position),
        chest_(ears_ + *listener.forward * 0.6F - *listener.up * 0.45F),
        camera_(camera_matrix(listener, screen)),
        screen_(screen) {}

  void line(const DebugLine& line) {
    if (line.kind != DebugLine::Kind::way && line.kind != DebugLine::Kind::muffled) return;
    // A line from between the eyes would be seen end on, so it starts from the foot of the screen.
    const auto seen = [&](Vec3 end) { return to_clip(distance(end, ears_) < 0.3F ? chest_ : end); };
    QVector4D from = seen(line.from), to = seen(line.to);
    if (from.w() > to.w()) std::swap(from, to);
    if (to.w() <= nearest) return;
    if (from.w() < nearest) from += (to - from) * (nearest - from.w()) / (to.w() - from.w());
    const QLineF flat(to_screen(from), to_screen(to));
    QColor colour = qt::colour_of(line.kind);
    const bool is_way = line.kind == DebugLine::Kind::way;
    painter_.setPen(QPen(colour, is_way ? 3 : 2, is_way ? Qt::SolidLine : Qt::DashLine, Qt::RoundCap));
    painter_.drawLine(flat);
    if (!is_way) return;
    colour.setAlpha(60);
    painter_.setPen(QPen(colour, 10, Qt::SolidLine, Qt::RoundCap));
    painter_.drawLine(flat);
  }

  void source(const Source& source, double time) {
    const QVector4D clip = to_clip(source.position);
    if (clip.w() < nearest) return;
    const QPointF at = to_screen(clip);
    const double radius = std::clamp(0.05 * screen_.height() / clip.w(), 4.0, 12.0);
    painter_.setBrush(Qt::NoBrush);
    for (int ripple = 0; source.sounding && ripple < 2; ++ripple) {
      const double spread = std::fmod(time + ripple * 0.5, 1.0);
      QColor colour = source.colour;
      colour.setAlphaF(static_cast<float>(1 - spread));
      painter_.setPen(QPen(colour, 2));
      painter_.drawEllipse(at, radius * (1 + 2 * spread), radius * (1 + 2 * spread));
    }
    painter_.setPen(QPen(QColor(0, 0, 0, 160), 1.5));
    painter_.setBrush(source.sounding ? source.colour : source.colour.darker(160));
    painter_.drawEllipse(at, radius, radius);
    label(source.name, at + QPointF(0, radius + 16));
  }

 private:
  static constexpr float nearest = 0.3F;  // Metres in front of the eyes.

  QVector4D to_clip(Vec3 point) const { return camera_ * QVector4D(to_qt(point), 1); }
  QPointF to_screen(const QVector4D& clip) const {
    return {(1.0 + clip.x() / clip.w()) * screen_.width() / 2, (1.0 - clip.y() / clip.w()) * screen_.height() / 2};
  }

  void label(const QString& name, QPointF centre) {
    QRectF box(0, 0, painter_.fontMetrics().horizontalAdvance(name) + 12, 20);
    box.moveCenter(centre);
    const auto is_covered = [&](const QRectF& other) { return other.intersects(box); };
    if (name.isEmpty() || std::ranges::any_of(labels_, is_covered)) return;
    labels_.push_back(box);
    const ScreenPoint place{static_cast<float>(centre.x()), static_cast<float>(centre.y())};
    qt::paint(painter_, {.texts = {{name.toStdString(), place, 13, {}, {0, 0, 0, 130}}}});
  }

  QPainter& painter_;
  Vec3 ears_, chest_;
  QMatrix4x4 camera_;
  QSize screen_;
  std::vector<QRectF> labels_;
};

// A scene with no geometry gets a floor to look at, which sound knows nothing of.
std::vector<MeshTriangle> visible_triangles(Session& session) {
  if (!session.runner().scene().geometry.empty()) return session.runner().fixed_triangles();
  const Vec3 under = session.runner().scene().listener.position - Vec3{0, 1.7F, 0};
  const auto floor = box_triangles({under - Vec3{300, 0.1F, 300}, under + Vec3{300, 0, 300}});
  return {floor.begin(), floor.end()};
}

}  // namespace

WorldView::WorldView(Session& session, std::size_t player) : session_(session), player_(player) {
  QSurfaceFormat surface;
  surface.setSamples(4);
  setFormat(surface);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(320, 160);
  setAccessibleName(player == 0 ? "World" : "World of the second player");
}

WorldView::~WorldView() {
  makeCurrent();
  renderer_.reset();
  doneCurrent();
}

void WorldView::initializeGL() { renderer_ = std::make_unique<LevelRenderer>(visible_triangles(session_)); }

void WorldView::paintGL() {
  const Listener listener = session_.engine().listener_at(player_).get();
  if (std::exchange(reloads_, session_.reloads()) != session_.reloads()) initializeGL();
  QPainter painter(this);
  painter.beginNativePainting();
  renderer_->draw(listener, session_.runner().moving_triangles(), size() * devicePixelRatioF());
  painter.endNativePainting();
  painter.setRenderHint(QPainter::Antialiasing);
  SceneSketch sketch(painter, listener, size());
  if (!session_.is_split())
    for (const DebugLine& line : main_lines(session_)) sketch.line(line);
  for (const Source& source : nearby_sources(session_, player_)) sketch.source(source, session_.runner().time());
  qt::paint(painter, session_.access(player_).draw(static_cast<float>(width()), static_cast<float>(height())));
  ++frames_drawn_;
}

}  // namespace knell::player
