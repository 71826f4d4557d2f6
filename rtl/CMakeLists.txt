# A sources.f lists a design in compilation order, for every tool. A bus's list follows the core's.
function(read_sources variable folder)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/sources.f)
  file(STRINGS ${folder}/sources.f sources)
  list(TRANSFORM sources PREPEND "${folder}/")
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

read_sources(core ${CMAKE_CURRENT_SOURCE_DIR})
read_sources(usb ${CMAKE_CURRENT_SOURCE_DIR}/usb)
read_sources(pcie ${CMAKE_CURRENT_SOURCE_DIR}/pcie)
read_sources(axis ${CMAKE_CURRENT_SOURCE_DIR}/axis)
set(QUADRILLE_RTL_SOURCES ${core} PARENT_SCOPE)
# The same, with the assertions that are bound in from outside.
set(QUADRILLE_CHECKED_SOURCES ${core} ${PROJECT_SOURCE_DIR}/sim/rtl/barrel_assertions.sv PARENT_SCOPE)
set(QUADRILLE_USB_SOURCES ${usb} PARENT_SCOPE)
set(QUADRILLE_PCIE_SOURCES ${pcie} PARENT_SCOPE)
set(QUADRILLE_AXIS_SOURCES ${axis} PARENT_SCOPE)
