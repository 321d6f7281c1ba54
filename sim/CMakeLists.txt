set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.81 CONFIG REQUIRED COMPONENTS context)
find_package(Threads REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
target_sources(ascsim PRIVATE ${sources})
target_link_libraries(ascsim PRIVATE Boost::context Threads::Threads ${CMAKE_DL_LIBS})

# Lanes are plain loops that the compiler vectorises. Neither flag changes a value.
if(NOT ASCSIM_SANITIZE)
  file(GLOB lanes CONFIGURE_DEPENDS isa/lanes/*.cpp)
  set_source_files_properties(${lanes} TARGET_DIRECTORY ascsim
    PROPERTIES COMPILE_OPTIONS "-O3;-ftree-slp-vectorize;-fno-trapping-math")
endif()
