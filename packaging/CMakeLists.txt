# What `cmake --install` installs, and the Debian package of it. Presets, studies and the font are inside the program.
include(GNUInstallDirs)
set(data "${CMAKE_INSTALL_DATADIR}")

install(TARGETS accelscope)
install(TARGETS accelscope-measure OPTIONAL) # scripts/run builds neither this nor the manual pages

# The pages are written by running the programs, which a cross build cannot do.
if(NOT CMAKE_CROSSCOMPILING)
    foreach(program accelscope accelscope-measure)
        set(template "${CMAKE_CURRENT_SOURCE_DIR}/${program}.1.in")
        add_custom_command(OUTPUT ${program}.1
            COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:${program}>" "-DTEMPLATE=${template}"
                    "-DVERSION=${PROJECT_VERSION}" -DOUTPUT=${program}.1 -P "${CMAKE_CURRENT_SOURCE_DIR}/ManualPage.cmake"
            DEPENDS ${program} "${template}" ManualPage.cmake
            VERBATIM)
        list(APPEND pages "${CMAKE_CURRENT_BINARY_DIR}/${program}.1")
    endforeach()
    add_custom_target(accelscope_manual_pages ALL DEPENDS ${pages})
    install(FILES ${pages} DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" OPTIONAL)
endif()

install(FILES completion/accelscope.bash DESTINATION "${data}/bash-completion/completions" RENAME accelscope)
install(FILES completion/accelscope.zsh DESTINATION "${data}/zsh/site-functions" RENAME _accelscope)
install(FILES completion/accelscope.fish DESTINATION "${data}/fish/vendor_completions.d")

# Debian's Python looks here under /usr. Under another prefix, PYTHONPATH must name it.
install(DIRECTORY ../app/python/accelscope DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)

install(FILES ../README.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs TYPE DOC PATTERN make-paper
        PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

if(ACCELSCOPE_GUI)
    install(TARGETS accelscope-gui DESTINATION "${CMAKE_INSTALL_LIBDIR}/accelscope")
    install(FILES accelscope.desktop DESTINATION "${data}/applications")
    install(FILES ../resources/icons/accelscope.svg DESTINATION "${data}/icons/hicolor/scalable/apps")
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "accelscope maintainers <maintainers@accelscope.invalid>" CACHE STRING
    "The package's Maintainer field. The default address reaches nobody")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for studying ML accelerators")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"It simulates request batching, systolic and spatial arrays, mobile GPUs, edge
devices and IPU pipelines, sets the alternatives side by side, and draws
figures for papers. Every experiment is stored, and can be computed again to
the bit.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_SOURCE_DIR}/DebianLayout.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_SOURCE_DIR}/prerm")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

# What is loaded at run time. Qt's plugins for X11 and for drawing without a display come with its libraries, which
# dpkg-shlibdeps finds; those for SVG do so only in Debian 12. That has no ONNX Runtime.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3-pandas)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, sqlite3")
if(ACCELSCOPE_GUI)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-inter, hicolor-icon-theme, qt6-svg-plugins | libqt6svg6 (<< 6.5)")
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", qt6-wayland")
    set(CPACK_ACCELSCOPE_COMPILED_IN bootstrap-icons fonts-liberation2)
endif()
list(APPEND CPACK_ACCELSCOPE_COMPILED_IN libcli11-dev libeigen3-dev libhowardhinnant-date-dev nlohmann-json3-dev)
include(CPack)
