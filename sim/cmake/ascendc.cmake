# The older way to build kernels: ascendc_library and its companions. Projects look for this file
# in tools/tikcpp/ascendc_kernel_cmake under ASCEND_HOME_PATH or ASCEND_CANN_PACKAGE_PATH.
if(CMAKE_VERSION VERSION_LESS 3.20)
  message(FATAL_ERROR "ascsim's ascendc.cmake needs CMake 3.20 or later")
endif()
include("${CMAKE_CURRENT_LIST_DIR}/../../../lib/cmake/ascsim/toolkit.cmake")
include(GNUInstallDirs)

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# ascendc_library(<target> [STATIC | SHARED] <source>...)
function(ascendc_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC;SHARED" "" "")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels")
  set(headers "${CMAKE_BINARY_DIR}/include/${target}")
  file(MAKE_DIRECTORY "${folder}" "${headers}")

  if(SOC_VERSION)
    set(flags "--npu-soc=${SOC_VERSION}")
  elseif(CMAKE_ASC_ARCHITECTURES)
    set(flags "--npu-arch=${CMAKE_ASC_ARCHITECTURES}")
  else()
    message(FATAL_ERROR "Set SOC_VERSION to a chip, such as Ascend910B1")
  endif()
  list(APPEND flags "$<$<CONFIG:Debug>:-g>" "--launch-headers=${headers}"
    "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},ASCSIM_FLAGS>>")
  foreach(pair IN ITEMS D:ASCSIM_DEFINITIONS I:ASCSIM_INCLUDES I:INCLUDE_DIRECTORIES)
    string(REGEX MATCH "(.):(.*)" pair "${pair}")
    set(values "$<TARGET_GENEX_EVAL:${target},$<TARGET_PROPERTY:${target},${CMAKE_MATCH_2}>>")
    set(values "$<FILTER:${values},EXCLUDE,^$|/include/ascsim(/sim/ascendc)?$>")
    set(option "-${CMAKE_MATCH_1}")
    list(APPEND flags "$<$<BOOL:${values}>:${option}$<JOIN:${values},$<SEMICOLON>${option}>>")
  endforeach()

  set(objects "")
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(stem "${source}" NAME_WE)
    list(LENGTH objects count)
    set(object "${folder}/${stem}_${count}.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND "${ASCSIM_CC}" "${flags}" -MD -MF "${object}.d" -c -x asc "${source}" -o "${object}"
      DEPENDS "${source}"
      DEPFILE "${object}.d"
      COMMENT "Building Ascend C object ${stem}.o"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${object}")
  endforeach()

  if(arg_SHARED)
    add_library(${target} SHARED ${objects})
  else()
    add_library(${target} STATIC ${objects})
  endif()
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  if(NOT CMAKE_LIBRARY_OUTPUT_DIRECTORY)
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
  endif()
  target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${headers}>")
  # Not target_link_libraries, which would tie the project to one of its two signatures.
  set_target_properties(${target} PROPERTIES
    LINK_LIBRARIES ascendcl INTERFACE_LINK_LIBRARIES ascendcl)
  install(TARGETS ${target} DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  install(DIRECTORY "${headers}" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endfunction()

function(ascsim_append_to target property)
  list(REMOVE_ITEM ARGN PRIVATE PUBLIC INTERFACE)
  set_property(TARGET ${target} APPEND PROPERTY ${property} ${ARGN})
endfunction()

function(ascendc_compile_definitions target)
  list(TRANSFORM ARGN REPLACE "(^|:)-D" "\\1")
  ascsim_append_to(${target} ASCSIM_DEFINITIONS ${ARGN})
endfunction()

function(ascendc_compile_options target)
  list(TRANSFORM ARGN REPLACE "^SHELL:([^ ]*) " "\\1;")
  ascsim_append_to(${target} ASCSIM_FLAGS ${ARGN})
endfunction()

function(ascendc_include_directories target)
  foreach(folder IN LISTS ARGN)
    if(NOT folder MATCHES "^(PRIVATE$|PUBLIC$|INTERFACE$|\\$<)")
      get_filename_component(folder "${folder}" ABSOLUTE)
    endif()
    ascsim_append_to(${target} ASCSIM_INCLUDES "${folder}")
  endforeach()
endfunction()

function(ascendc_fatbin_library target)
  message(FATAL_ERROR "ascendc_fatbin_library makes device code, which ascsim does not run; "
    "use ascendc_library")
endfunction()

cmake_policy(POP)
