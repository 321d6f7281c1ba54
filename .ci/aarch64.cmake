# The toolchain of .ci/check-aarch64, which unpacks the libraries for aarch64 into LIBRARIES.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)

set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES LIBRARIES)  # its trial builds read this file too
set(CMAKE_FIND_ROOT_PATH ${LIBRARIES})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${LIBRARIES})
set(ENV{PKG_CONFIG_LIBDIR} ${LIBRARIES}/usr/lib/aarch64-linux-gnu/pkgconfig)
