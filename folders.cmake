# quadrille_folder(NAME [USES target...] [PRIVATELY target...] [SOURCES file...] [SHAREABLE] [COLD]
#   [STANDALONE])
#
# Makes a folder the library quadrille_NAME, of SOURCES or else of all its .cpp files. Its headers are
# included as "NAME/file.hpp", through a link that only the targets which use it have on their include
# path. So an include against the direction of USES fails the build. PRIVATELY is for what its own
# headers must not include. SHAREABLE code also goes into libquadrille; COLD code needs no speed.
# The Makefile builds the STANDALONE folders, whose mark must be on the call's first line. They may
# use only each other, and the little of fmt and zlib that host/standalone stands in for.
function(quadrille_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SHAREABLE;COLD;STANDALONE" "" "USES;PRIVATELY;SOURCES")
  set(target quadrille_${name})
  set(view ${CMAKE_CURRENT_BINARY_DIR}/views/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${view}/${name} SYMBOLIC)

  if(arg_SOURCES)
    list(TRANSFORM arg_SOURCES PREPEND ${name}/)
  else()
    file(GLOB arg_SOURCES CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cpp)
  endif()
  foreach(kind USES PRIVATELY)
    list(TRANSFORM arg_${kind} PREPEND quadrille_ REGEX "^[a-z]+$")
  endforeach()

  add_library(${target} STATIC ${arg_SOURCES})
  target_include_directories(${target} PUBLIC ${view})
  target_link_libraries(${target} PUBLIC quadrille_api ${arg_USES} PRIVATE ${arg_PRIVATELY})
  target_link_libraries(${target} PRIVATE fmt::fmt quadrille_settings)
  # Most of a file's build time goes to the headers that its neighbours include too.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${QUADRILLE_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  if(arg_SHAREABLE)
    target_compile_options(${target} PRIVATE -fPIC -fno-semantic-interposition)
  endif()
  if(arg_COLD)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endfunction()
