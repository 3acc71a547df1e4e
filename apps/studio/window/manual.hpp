#pragma once

class QWidget;

namespace knell::studio {

/// Opens Studio's page of the manual, which is built in, in a window of its own.
void show_manual(QWidget& parent);

}  // namespace knell::studio
