# sources.f lists the design in compilation order, for every tool.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS sources.f)
file(STRINGS sources.f sources)
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(QUADRILLE_RTL_SOURCES ${sources} PARENT_SCOPE)
