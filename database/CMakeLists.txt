find_package(SQLite3 3.38 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

accelscope_layer(database USES core JOIN ".")
target_link_libraries(accelscope_database PRIVATE
    $<IF:$<TARGET_EXISTS:SQLite3::SQLite3>,SQLite3::SQLite3,SQLite::SQLite3> PkgConfig::ZSTD)
