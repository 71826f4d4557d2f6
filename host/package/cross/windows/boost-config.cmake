# Boost from its headers alone, with Boost.Context on Windows's own fibers.
if(NOT TARGET Boost::headers)
  add_library(Boost::headers INTERFACE IMPORTED GLOBAL)
  target_include_directories(Boost::headers INTERFACE ${CMAKE_BINARY_DIR}/prefix/usr/include)
  add_library(boost_context STATIC ${CMAKE_CURRENT_LIST_DIR}/fibers.cpp)
  target_link_libraries(boost_context PUBLIC Boost::headers)
  target_compile_definitions(boost_context PUBLIC BOOST_USE_WINFIB)
  add_library(Boost::context ALIAS boost_context)
endif()
