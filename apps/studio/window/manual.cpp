#include "window/manual.hpp"

#include <QBoxLayout>
#include <QDialog>
#include <QFile>
#include <QRegularExpression>
#include <QTextBrowser>
#include <QTextFrame>

#include "widgets/controls.hpp"

namespace knell::studio {

void show_manual(QWidget& parent) {
  QFile manual{":/docs/studio.md"};
  if (!manual.open(QFile::ReadOnly)) return;
  auto* text = new QTextBrowser;
  text->setAccessibleName(QObject::tr("Manual"));
  text->document()->setDocumentMargin(16);
  // Its picture and the pages that it links to are not built in.
  text->setMarkdown(QString::fromUtf8(manual.readAll())
                        .remove(QRegularExpression{R"(!\[.*\))"})
                        .replace(QRegularExpression{R"(\[([^]]*)\]\([^)]*\))"}, "\\1"));
  for (QTextFrame* frame : text->document()->rootFrame()->childFrames()) {
    QTextTableFormat format = frame->frameFormat().toTableFormat();
    format.setCellPadding(4);
    format.setBorderCollapse(true);
    frame->setFrameFormat(format);
  }
  auto* page = new QDialog{&parent};
  page->setAttribute(Qt::WA_DeleteOnClose);
  page->setWindowTitle(QObject::tr("Studio's manual"));
  page->setLayout(row_of({text}));
  page->resize(QSize{760, 720}.boundedTo(parent.size()));
  page->show();
}

}  // namespace knell::studio
