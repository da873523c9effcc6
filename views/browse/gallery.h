#pragma once

#include "core/study/study_file.h"

#include <QScrollArea>

namespace accelscope {

/// The first page: the bundled studies, each titled with the question that it answers.
class Gallery final : public QScrollArea {
    Q_OBJECT

public:
    explicit Gallery(const Catalog& catalog, QWidget* parent = nullptr);

signals:
    void chosen(const accelscope::Study& study);
};

} // namespace accelscope
