set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS context)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS isa/*.cpp check/*.cpp report/*.cpp runtime/*.cpp)
target_sources(ascsim PRIVATE ${sources})
target_link_libraries(ascsim PRIVATE Boost::context ${CMAKE_DL_LIBS})
