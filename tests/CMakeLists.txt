find_package(GTest REQUIRED)

# One executable, test_<name>, from the *_test.cpp files of a folder.
function(ascsim_add_test name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE ascsim GTest::gtest_main GTest::gmock)
  target_compile_options(test_${name} PRIVATE -O0 ${ARGN})  # tests take longer to build than to run
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

ascsim_add_test(isa isa)
ascsim_add_test(check check)
ascsim_add_test(models models)
ascsim_add_test(runtime runtime -D__NPU_ARCH__=2201)
ascsim_add_test(ops_2201 ops -D__NPU_ARCH__=2201)
ascsim_add_test(ops_3510 ops -D__NPU_ARCH__=3510)
