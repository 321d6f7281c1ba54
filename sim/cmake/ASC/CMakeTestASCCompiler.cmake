# CMake requires this file. ascsim-cc itself says so if the machine has no C++ compiler.
set(CMAKE_ASC_COMPILER_WORKS TRUE)
