find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport Svg)
find_package(QCustomPlotQt6 REQUIRED)

accelscope_precompile(widgets LIBRARIES Qt6::Widgets
    HEADERS <QAbstractTableModel> <QApplication> <QBoxLayout> <QComboBox> <QFileDialog> <QLabel> <QLineEdit> <QMenu>
            <QMouseEvent> <QPainter> <QScrollArea> <QSettings> <QTableView> <QToolButton>)
accelscope_layer(views USES core PRECOMPILED widgets COLD "browse|export|figures|form|look" JOIN ".")
set_target_properties(accelscope_views PROPERTIES AUTOMOC ON)
target_link_libraries(accelscope_views PUBLIC Qt6::Widgets PRIVATE Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)

# The font is compiled in, because Qt silently substitutes one that is missing, and figures would then change.
foreach(face Regular Bold)
    find_file(ACCELSCOPE_FONT_${face} LiberationSans-${face}.ttf REQUIRED
              PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts
              PATH_SUFFIXES truetype/liberation2 truetype/liberation liberation-sans liberation)
    set_source_files_properties("${ACCELSCOPE_FONT_${face}}" PROPERTIES QT_RESOURCE_ALIAS ${face}.ttf)
    list(APPEND assets "${ACCELSCOPE_FONT_${face}}")
endforeach()
set(icon "${PROJECT_SOURCE_DIR}/resources/icons/accelscope.svg")
set_source_files_properties("${icon}" PROPERTIES QT_RESOURCE_ALIAS icon.svg)
qt_add_resources(accelscope_views assets PREFIX /accelscope FILES ${assets} "${icon}")
