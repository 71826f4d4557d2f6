if(NOT Python3_FOUND)
  message(STATUS "Left out: the FPGA flow, which needs Python 3.10")
  return()
endif()

set(flow Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/flow.py --output ${CMAKE_CURRENT_BINARY_DIR})
set(QUADRILLE_FLOW ${flow} PARENT_SCOPE)

set(usb_device usb_device.py usb_device_requirements.txt ../driver/protocol/definition.py boards.json)
list(TRANSFORM usb_device PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(QUADRILLE_USB_DEVICE_INPUTS ${usb_device} PARENT_SCOPE)

add_custom_target(route-core COMMAND ${flow} core USES_TERMINAL)
add_custom_target(pcie-area COMMAND ${flow} pcie USES_TERMINAL)

set(script Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR})
set(output --output ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(images COMMAND ${script}/images.py ${output} USES_TERMINAL)

add_custom_command(OUTPUT movegen/qd_movegen.v COMMAND ${script}/movegen.py ${output}
  DEPENDS ${QUADRILLE_RTL_SOURCES} ${QUADRILLE_AXIS_SOURCES} movegen.py requirements.txt USES_TERMINAL)
add_custom_target(core-verilog DEPENDS movegen/qd_movegen.v)
add_custom_target(core-area COMMAND ${script}/movegen.py ${output} --size ecp5 gowin xc7
  DEPENDS core-verilog USES_TERMINAL)

# The flow compiles its own copy. This one is for the linter.
add_executable(pnr EXCLUDE_FROM_ALL pnr/main.cpp)
file(GLOB pnr_files CONFIGURE_DEPENDS pnr/*.?*)

add_custom_target(bitstreams)
foreach(board IN LISTS QUADRILLE_BOARDS)
  board_value(top ${board} top)
  board_value(ulpi ${board} ulpi)
  set(link ecp5_card.sv)
  if(ulpi)
    set(link ${QUADRILLE_USB_SOURCES} ${usb_device})
  endif()
  add_custom_command(OUTPUT ${board}/quadrille.bit
    COMMAND ${flow} ${board} --reuse
    COMMAND ${CMAKE_COMMAND} -E touch ${board}/quadrille.bit
    DEPENDS ${QUADRILLE_RTL_SOURCES} ${link} ecp5_pll.v boards/${top}.sv ../constraints/${top}.lpf
      boards.json boards.py flow.py label.py requirements.txt ${pnr_files}
    COMMENT "Building the ${board} bitstream, which takes about a quarter of an hour"
    USES_TERMINAL)
  add_custom_target(bitstream-${board} DEPENDS ${board}/quadrille.bit)
  add_dependencies(bitstreams bitstream-${board})
  add_custom_target(slack-${board} COMMAND ${flow} ${board} --survey USES_TERMINAL)
endforeach()
