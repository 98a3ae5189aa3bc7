# find_package(Tickwright) gives the targets Tickwright::shared and, on Linux, Tickwright::static.
if(TARGET Tickwright::shared)
  return()
endif()
get_filename_component(_tickwright_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(Tickwright::shared SHARED IMPORTED)
set_target_properties(Tickwright::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${_tickwright_prefix}/include")
if(WIN32)
  set_target_properties(Tickwright::shared PROPERTIES
    IMPORTED_LOCATION "${_tickwright_prefix}/bin/tickwright.dll"
    IMPORTED_IMPLIB "${_tickwright_prefix}/lib/libtickwright.dll.a")
else()
  set_target_properties(Tickwright::shared PROPERTIES
    IMPORTED_LOCATION "${_tickwright_prefix}/lib/libtickwright.so"
    IMPORTED_NO_SONAME TRUE)
  add_library(Tickwright::static STATIC IMPORTED)
  set_target_properties(Tickwright::static PROPERTIES
    IMPORTED_LOCATION "${_tickwright_prefix}/lib/libtickwright.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_tickwright_prefix}/include"
    INTERFACE_LINK_LIBRARIES "m;pthread;dl")
endif()
unset(_tickwright_prefix)
