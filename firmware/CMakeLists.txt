if(NOT Python3_FOUND)
  message(STATUS "Left out: the FPGA flow, which needs Python 3.10")
  return()
endif()

add_custom_target(route-core
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/flow.py --output ${CMAKE_CURRENT_BINARY_DIR}
  USES_TERMINAL)
