#pragma once

#include <string>

class QWidget;

// Ties a session to the widgets that edit it.
namespace accelscope {

class Catalog;
class Session;
class StudyForm;

void connectForm(StudyForm& form, Session& session, const Catalog& catalog, const std::string& databasePath);

/// It shows while the figures are not the study's final ones, and says how they fall short.
[[nodiscard]] QWidget* makeDraftBadge(Session& session);

} // namespace accelscope
