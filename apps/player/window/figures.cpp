#include "window/figures.hpp"

#include <QStringList>

#include "game/session.hpp"

namespace knell::player {
namespace {

QString room_figures(Session& session) {
  const Room room = session.engine().acoustics().room();
  return QString("Room: reverb %1 s, wet %2, %3 % enclosed\nEchoes: %4   Openings: %5")
      .arg(session.access().surroundings().reverb_seconds, 0, 'f', 2)
      .arg(room.wet, 0, 'f', 2)
      .arg(qRound(room.enclosure * 100))
      .arg(room.echoes.size())
      .arg(room.openings.size());
}

}  // namespace

QString station_figures(Session& session) {
  if (!session.runner().station()) return room_figures(session);
  QStringList lines;
  for (const std::string& line : session.runner().station_figures()) lines << QString::fromStdString(line);
  return lines.join('\n');
}

QString live_figures(Session& session) {
  const VoiceStats voices = session.engine().stats();
  const Device* device = session.device();
  return QString("Voices: %1 mixed of %2 playing\nRays: %3 an update\nLoad: %4 % of a core%5\n%6")
      .arg(voices.mixed)
      .arg(voices.playing)
      .arg(session.engine().acoustics().rays().last_update)
      .arg(device ? device->load() * 100 : 0, 0, 'f', 1)
      .arg(device && device->is_audible() ? "" : " (no sound card)", room_figures(session));
}

}  // namespace knell::player
