# find_package(ASC): makes ASC a language of the project, compiled by ascsim-cc.
# It is read before project(), when CMake searches only lib/cmake under a prefix.
include("${CMAKE_CURRENT_LIST_DIR}/../ascsim/toolkit.cmake")
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
