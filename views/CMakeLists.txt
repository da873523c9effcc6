find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport Svg)
find_package(QCustomPlotQt6 QUIET)
if(NOT QCustomPlotQt6_FOUND) # Fedora has only this
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(QCUSTOMPLOT REQUIRED IMPORTED_TARGET GLOBAL qcustomplot-qt6)
    add_library(QCustomPlotQt6::QCustomPlotQt6 ALIAS PkgConfig::QCUSTOMPLOT)
endif()
find_package(GIF 5.1 REQUIRED)

accelscope_precompile(widgets LIBRARIES Qt6::Widgets
    HEADERS <QAbstractTableModel> <QApplication> <QBoxLayout> <QComboBox> <QFileDialog> <QLabel> <QLineEdit> <QMenu>
            <QMouseEvent> <QPainter> <QScrollArea> <QSettings> <QTableView> <QToolButton>)
accelscope_layer(views USES core PRECOMPILED widgets
                 COLD "answer|browse|design|editor|export|figures|form|gallery|look|paper|search" JOIN ".")
set_target_properties(accelscope_views PROPERTIES AUTOMOC ON)
target_link_libraries(accelscope_views PUBLIC Qt6::Widgets PRIVATE Qt6::Svg Qt6::PrintSupport
                      QCustomPlotQt6::QCustomPlotQt6 GIF::GIF)

# The font is compiled in, because Qt silently substitutes one that is missing, and figures would then change.
foreach(face Sans-Regular Sans-Bold Serif-Regular Serif-Bold)
    find_file(ACCELSCOPE_FONT_${face} Liberation${face}.ttf REQUIRED
              PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts
              PATH_SUFFIXES truetype/liberation2 truetype/liberation liberation-sans liberation-serif liberation)
    set_source_files_properties("${ACCELSCOPE_FONT_${face}}" PROPERTIES QT_RESOURCE_ALIAS ${face}.ttf)
    list(APPEND assets "${ACCELSCOPE_FONT_${face}}")
endforeach()
set(icon "${PROJECT_SOURCE_DIR}/resources/icons/accelscope.svg")
set_source_files_properties("${icon}" PROPERTIES QT_RESOURCE_ALIAS icon.svg)
qt_add_resources(accelscope_views assets PREFIX /accelscope FILES ${assets} "${icon}" OUTPUT_TARGETS fonts)

# The theme and the icons that it uses. A style sheet cannot tint an image, so its marks are grey, for light and dark.
find_path(ACCELSCOPE_ICONS chevron-down.svg REQUIRED PATHS /usr/share /usr/local/share
          PATH_SUFFIXES bootstrap-icons/svg bootstrap-icons)
set(look look.qss)
foreach(name
        arrow-clockwise arrow-counterclockwise arrow-left-right arrow-return-left arrow-90deg-left arrow-90deg-right
        arrows-angle-contract arrows-angle-expand arrows-fullscreen bar-chart box-arrow-up bullseye check-lg chevron-down
        chevron-left chevron-right chevron-up clipboard clock-history command cpu dash-lg diagram-3 download
        exclamation-octagon exclamation-triangle eye file-earmark-bar-graph files folder2-open funnel graph-up grid
        hourglass-split info-circle layout-sidebar layout-split list pause-fill pencil pin-angle play-fill plus-lg search
        slash-circle sliders stop-fill table three-dots trash x-lg)
    set_source_files_properties("${ACCELSCOPE_ICONS}/${name}.svg" PROPERTIES QT_RESOURCE_ALIAS icons/${name}.svg)
    list(APPEND look "${ACCELSCOPE_ICONS}/${name}.svg")
endforeach()
foreach(name check-lg chevron-down chevron-up x)
    set(mark "${CMAKE_CURRENT_BINARY_DIR}/marks/${name}.svg")
    file(READ "${ACCELSCOPE_ICONS}/${name}.svg" svg)
    string(REPLACE "fill=\"currentColor\"" "fill=\"#7C8698\" stroke=\"#7C8698\"" svg "${svg}")
    file(CONFIGURE OUTPUT "${mark}" CONTENT "${svg}")
    set_source_files_properties("${mark}" PROPERTIES QT_RESOURCE_ALIAS marks/${name}.svg)
    list(APPEND look "${mark}")
endforeach()
qt_add_resources(accelscope_views theme PREFIX /accelscope FILES ${look} OUTPUT_TARGETS theme)

# This module has all that uses Qt, and finds the rest in the program that loads it. app/ adds the window.
add_library(accelscope-gui MODULE $<TARGET_OBJECTS:accelscope_views>)
get_target_property(libraries accelscope_views LINK_LIBRARIES)
list(FILTER libraries EXCLUDE REGEX accelscope_)
foreach(assets IN LISTS fonts theme)
    target_sources(accelscope-gui PRIVATE $<TARGET_OBJECTS:${assets}>)
endforeach()
target_link_libraries(accelscope-gui PRIVATE ${libraries} accelscope_basics)
target_link_options(accelscope-gui PRIVATE "$<$<PLATFORM_ID:Darwin>:LINKER:-undefined,dynamic_lookup>")
set_target_properties(accelscope-gui PROPERTIES PREFIX "" SUFFIX .so LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
