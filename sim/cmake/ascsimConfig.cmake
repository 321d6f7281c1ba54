# find_package(ascsim): the simulator as a C++20 library, the target ascsim::ascsim.
include("${CMAKE_CURRENT_LIST_DIR}/ascsimTargets.cmake")
