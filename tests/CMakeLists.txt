# Every *_test.cpp is a Qt Test program, and every *_benchmark.cpp a Google Benchmark program, named after its file.
# A *_tool.cpp is a program that a script uses. Other source files are helpers that they share.

find_package(Qt6 REQUIRED COMPONENTS Test OPTIONAL_COMPONENTS Widgets)
find_package(benchmark REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
list(FILTER sources EXCLUDE REGEX "^${here}/release/[0-9a-f]+/")
set(needs_gui "^${here}/(views|app/window|benchmarks/gui)/")
set(needs_app "^${here}/(app/commands|database|fuzz|benchmarks/workbench)/")
set(gui_helpers ${sources})
list(FILTER gui_helpers INCLUDE REGEX "${needs_gui}")
list(FILTER gui_helpers EXCLUDE REGEX "_(test|benchmark|tool)\\.cpp$")
set(helpers ${sources})
list(FILTER helpers EXCLUDE REGEX "${needs_gui}|^${here}/fuzz/|_(test|benchmark|tool)\\.cpp$")
if(NOT ACCELSCOPE_GUI)
    list(FILTER sources EXCLUDE REGEX "${needs_gui}")
endif()

# Tests compile three times as fast without optimisation, and the product is unchanged.
accelscope_precompile(tests HEADERS <QDir> <QFile> <QProcess> <QTemporaryDir> <QTest> LIBRARIES Qt6::Test OPTIONS -O0)
if(ACCELSCOPE_GUI)
    accelscope_precompile(gui_tests HEADERS <QApplication> <QLabel> <QLineEdit> <QMainWindow> <QPainter> <QTest>
                          LIBRARIES Qt6::Test Qt6::Widgets OPTIONS -O0)
endif()

add_library(accelscope_test_support STATIC ${helpers})
target_link_libraries(accelscope_test_support PUBLIC accelscope_simulators)
accelscope_show_folder(accelscope_test_support "${here}")
accelscope_compile_quickly(accelscope_test_support FOLDER "${here}" JOIN "support|core" "simulators/s" ".")
set_source_files_properties(support/reference.cpp PROPERTIES COMPILE_DEFINITIONS
    "ACCELSCOPE_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";ACCELSCOPE_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")

if(ACCELSCOPE_GUI)
    add_library(accelscope_gui_test_support STATIC ${gui_helpers})
    target_link_libraries(accelscope_gui_test_support PUBLIC accelscope_test_support accelscope_whole Qt6::Test)
    target_compile_options(accelscope_gui_test_support PRIVATE -O0)
    accelscope_compile_quickly(accelscope_gui_test_support FOLDER "${here}" PRECOMPILED gui_tests JOIN ".")
endif()

# The table of readers. Every build compiles libFuzzer's entry points, but only one that is instrumented for it links them.
set(fuzz_helpers ${sources})
list(FILTER fuzz_helpers INCLUDE REGEX "^${here}/fuzz/")
list(FILTER fuzz_helpers EXCLUDE REGEX "_(test|benchmark|tool)\\.cpp$")
find_package(SQLite3 REQUIRED)
add_library(accelscope_fuzz_targets STATIC ${fuzz_helpers})
target_link_libraries(accelscope_fuzz_targets PUBLIC accelscope_test_support accelscope_whole PRIVATE SQLite::SQLite3)
target_compile_options(accelscope_fuzz_targets PRIVATE $<$<CONFIG:Release>:-O0>)
set_target_properties(accelscope_fuzz_targets PROPERTIES UNITY_BUILD ${ACCELSCOPE_QUICK_BUILD} UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(fuzz/fuzzer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(ACCELSCOPE_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(accelscope_fuzz fuzz/fuzzer.cpp)
    target_link_libraries(accelscope_fuzz PRIVATE accelscope_fuzz_targets)
    target_link_options(accelscope_fuzz PRIVATE -fsanitize=fuzzer)
endif()

set(most_seconds 900)
if(ACCELSCOPE_SANITIZE)
    set(most_seconds 2700)
endif()
set(environment QT_QPA_PLATFORM=offscreen QT_LOGGING_RULES=default.warning=false RC_PARAMS=seed=1
                QTEST_FUNCTION_TIMEOUT=${most_seconds}000)

# Each program has -fPIC, as the precompiled headers do.
add_custom_target(benchmarks)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    if(name MATCHES "_test$")
        # AUTOMOC would add a second, empty file to compile for each program.
        qt_generate_moc(${source} moc/${name}.moc)
        add_executable(${name} ${source} "${CMAKE_CURRENT_BINARY_DIR}/moc/${name}.moc")
        target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/moc")
        target_compile_options(${name} PRIVATE -O0 -fPIC)
        # <QTest> changes when Qt Widgets is linked, as it is through the app.
        set(precompiled tests)
        if(ACCELSCOPE_GUI AND source MATCHES "${needs_gui}|${needs_app}")
            set(precompiled gui_tests)
        endif()
        target_link_libraries(${name} PRIVATE Qt6::Test rapidcheck)
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT ${most_seconds} ENVIRONMENT "${environment}")
    elseif(name MATCHES "_benchmark$")
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE benchmark::benchmark)
        target_compile_options(${name} PRIVATE -fPIC)
        add_dependencies(${name} accelscope) # several of them run it
        add_dependencies(benchmarks ${name})
        set(precompiled standard)
    elseif(name MATCHES "_tool$")
        add_executable(${name} ${source})
        target_compile_options(${name} PRIVATE -O0 -fPIC)
        set(precompiled gui_tests)
    else()
        continue()
    endif()
    accelscope_compile_quickly(${name} PRECOMPILED ${precompiled})
    target_link_libraries(${name} PRIVATE accelscope_test_support)
    if(source MATCHES "${needs_app}")
        target_link_libraries(${name} PRIVATE accelscope_whole)
    endif()
    if(source MATCHES "^${here}/fuzz/")
        target_link_libraries(${name} PRIVATE accelscope_fuzz_targets)
    endif()
    if(source MATCHES "${needs_gui}")
        target_link_libraries(${name} PRIVATE accelscope_gui_test_support)
    endif()
endforeach()

set_source_files_properties(fuzz/limits_test.cpp PROPERTIES COMPILE_DEFINITIONS "ACCELSCOPE_SANITIZE=\"${ACCELSCOPE_SANITIZE}\"")
add_dependencies(limits_test accelscope)

# The solver of `cosa` is checked against GLPK's.
find_library(GLPK_LIBRARY glpk REQUIRED)
target_link_libraries(spatial_rivals_test PRIVATE "${GLPK_LIBRARY}")

# Eigen competes at its best.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_source_files_properties(benchmarks/ceiba_product_benchmark.cpp PROPERTIES
                                COMPILE_OPTIONS "-O2;-DNDEBUG;-mavx2;-mfma" SKIP_PRECOMPILE_HEADERS ON)
endif()

add_subdirectory(release)
add_dependencies(release_test accelscope_extended)
add_test(NAME sram_fit_test COMMAND "${PROJECT_SOURCE_DIR}/scripts/fit-sram" --check)
set_tests_properties(sram_fit_test PROPERTIES SKIP_RETURN_CODE 77)
add_test(NAME layers_test COMMAND "${here}/layers/layers_test.py")

# The system's Python has the packages that scripts/install-packages adds, and one earlier on the path may not.
find_program(ACCELSCOPE_PYTHON python3 HINTS /usr/bin REQUIRED DOC "A Python with pandas, IPython and pip, for tests")
function(accelscope_python_test name)
    add_test(NAME python_${name} COMMAND "${ACCELSCOPE_PYTHON}" "${here}/python/${name}.py" "${PROJECT_BINARY_DIR}")
    set_tests_properties(python_${name} PROPERTIES TIMEOUT ${most_seconds})
endfunction()
accelscope_python_test(tidy_data_test)

# These use the built programs as a user would. Under a sanitizer they would take long, and show nothing new.
if(NOT ACCELSCOPE_SANITIZE)
    add_test(NAME install_test COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packaging/install_test.py" "${PROJECT_BINARY_DIR}")
    accelscope_python_test(package_test)
    if(ACCELSCOPE_GUI)
        accelscope_python_test(notebook_test)
        add_test(NAME portable_test COMMAND "${ACCELSCOPE_PYTHON}" "${here}/packaging/portable_test.py" "${PROJECT_BINARY_DIR}")
        set_tests_properties(portable_test PROPERTIES SKIP_RETURN_CODE 77)
        add_test(NAME docs_test COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/docs/docs_test.py" "${PROJECT_BINARY_DIR}")
    endif()
endif()
