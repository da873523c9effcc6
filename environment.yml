# All that the program needs without Qt, compiler included, for a user without root. See docs/install.md.
name: accelscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - cli11
  - eigen
  - fmt <13
  - howardhinnant_date
  - icu
  - libonnx
  - libprotobuf
  - libsqlite >=3.38
  - lua 5.4.*
  - nlohmann_json
  - xxhash
  - yaml-cpp
  - zstd
