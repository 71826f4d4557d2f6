# For windows.sh, which fills the prefix.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)

set(prefix ${CMAKE_BINARY_DIR}/prefix)
set(CMAKE_PREFIX_PATH ${prefix}/usr ${prefix}/Library)
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(ENV{PKG_CONFIG_LIBDIR} ${prefix})
set(Boost_DIR ${CMAKE_CURRENT_LIST_DIR})
set(fmt_DIR ${CMAKE_CURRENT_LIST_DIR})
