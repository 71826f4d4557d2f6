quadrille_verilate_around_lane(serial TOP qd_serial_core ARGUMENTS "-GSearch=1'b0")
quadrille_verilate_around_lane(searching_serial TOP qd_serial_core)

# One model for each top level, with the first of its boards' parameters.
add_library(board_models INTERFACE)
foreach(board ulx3s-85f ecpix5-85f)
  foreach(key top number lanes clock_khz fast_baud slow_baud)
    board_value(${key} ${board} ${key})
  endforeach()
  quadrille_verilate_around_lane(${top} TOP qd_uart_card
    ARGUMENTS -GBoard=${number} -GLanes=${lanes} -GClockKhz=${clock_khz}
      -GFastBaud=${fast_baud} -GSlowBaud=${slow_baud})
  string(TOUPPER ${top} prefix)
  target_link_libraries(board_models INTERFACE model_${top})
  target_compile_definitions(board_models INTERFACE
    ${prefix}_CLOCK_KHZ=${clock_khz} ${prefix}_FAST_BAUD=${fast_baud} ${prefix}_SLOW_BAUD=${slow_baud})
endforeach()

set(board ecpix5-85f-hs)
foreach(key number lanes clock_khz)
  board_value(${key} ${board} ${key})
endforeach()
set(usb_device ${CMAKE_CURRENT_BINARY_DIR}/qd_usb_device.v)
add_custom_command(OUTPUT ${usb_device}
  COMMAND ${QUADRILLE_FLOW} ${board} --usb-device ${usb_device}
  DEPENDS ${QUADRILLE_USB_DEVICE_INPUTS} COMMENT "Exporting LUNA's USB device")
quadrille_verilate_around_lane(high_speed TOP qd_usb_card
  SOURCES ${PROJECT_SOURCE_DIR}/rtl/usb/luna.vlt ${QUADRILLE_USB_SOURCES} ${usb_device}
  ARGUMENTS -GBoard=${number} -GLanes=${lanes} -GClockKhz=${clock_khz})
add_library(usb_host EXCLUDE_FROM_ALL ../models/ulpi_phy.cpp ../models/usb_host.cpp)
target_link_libraries(usb_host PUBLIC test_support PRIVATE model_high_speed)
target_compile_definitions(usb_host PRIVATE HIGH_SPEED_CLOCK_KHZ=${clock_khz})

add_library(faulty_cable EXCLUDE_FROM_ALL faulty_cable.cpp)
target_link_libraries(faulty_cable PUBLIC test_support)

set(rtl ${PROJECT_SOURCE_DIR}/rtl)
quadrille_verilate(crossing TOP qd_async_fifo
  SOURCES ${rtl}/common/qd_assert.svh ${rtl}/common/qd_async_fifo.sv)
quadrille_verilate(lights TOP qd_status_leds
  SOURCES ${rtl}/common/qd_assert.svh ${rtl}/link/qd_status_leds.sv
  ARGUMENTS -GClockKhz=1)
# The ULX3S's top level, with a memory test in place of its card.
set(firmware ${PROJECT_SOURCE_DIR}/firmware)
quadrille_verilate(sdram_pins TOP sdram_pins
  SOURCES ${QUADRILLE_RTL_SOURCES} ${CMAKE_CURRENT_SOURCE_DIR}/memory_test_card.sv
    ${CMAKE_CURRENT_SOURCE_DIR}/ecp5_cells.v ${firmware}/ecp5_pll.v ${firmware}/boards/ulx3s.sv
    ${CMAKE_CURRENT_SOURCE_DIR}/sdram_pins.sv
  ARGUMENTS -DINPUT_DIVIDER=1 -DFEEDBACK_DIVIDER=1 -DOUTPUT_DIVIDER=1 -Wno-lint)

quadrille_test_program(link_tests
  SOURCES fault_test.cpp high_speed_test.cpp link_test.cpp parts_test.cpp search_fault_test.cpp
  LIBRARIES faulty_cable model_serial model_searching_serial model_crossing model_lights model_sdram_pins
    board_models usb_host
  TAGS parts link uart byte_faults pin_faults search_faults ulpi ulpi_rates)
set_tests_properties(byte_faults PROPERTIES COST 90)

find_package(PkgConfig REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(umockdev IMPORTED_TARGET umockdev-1.0)
if(umockdev_FOUND)
  add_executable(usb_rig EXCLUDE_FROM_ALL
    ../models/ftdi_chip.cpp mock_board.cpp mock_ftdi_board.cpp mock_high_speed_board.cpp usb_rig.cpp)
  target_link_libraries(usb_rig PRIVATE board_models usb_host PkgConfig::umockdev nlohmann_json::nlohmann_json)
  target_compile_options(usb_rig PRIVATE -O1)
  add_dependencies(test-programs usb_rig)
else()
  message(STATUS "Left out: the mock USB bus, which needs umockdev")
endif()

# The Colorlight's design, at the slowest clock for its rate, so that bytes take few clocks.
foreach(key number fast_baud slow_baud)
  board_value(${key} colorlight-i5 ${key})
endforeach()
math(EXPR clock_khz "5 * ${fast_baud} / 1000")
quadrille_verilate_around_lane(colorlight TOP qd_uart_card
  ARGUMENTS -GBoard=${number} "-GSearch=1'b0" -GClockKhz=${clock_khz}
    -GFastBaud=${fast_baud} -GSlowBaud=${slow_baud})
add_executable(terminal_rig EXCLUDE_FROM_ALL terminal_rig.cpp)
target_link_libraries(terminal_rig PRIVATE faulty_cable model_colorlight)
target_compile_definitions(terminal_rig PRIVATE CLOCK_KHZ=${clock_khz})
add_dependencies(test-programs terminal_rig)

add_executable(serial_bridge EXCLUDE_FROM_ALL serial_bridge.cpp)
target_link_libraries(serial_bridge PRIVATE test_support board_models)
add_custom_target(qemu-selftest
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/qemu_guest.py ${PROJECT_BINARY_DIR}
  DEPENDS quadrille serial_bridge USES_TERMINAL)

if(QUADRILLE_FLOW)
  foreach(board IN LISTS QUADRILLE_BOARDS)
    board_value(clock_khz ${board} clock_khz)
    board_value(fast_baud ${board} fast_baud)
    if(NOT fast_baud)
      continue()
    endif()
    string(MAKE_C_IDENTIFIER netlist_${board} name)
    set(folder ${PROJECT_BINARY_DIR}/firmware/${board})
    add_custom_command(OUTPUT ${folder}/model/netlist.v
      COMMAND ${QUADRILLE_FLOW} ${board} --model-with ${CMAKE_CURRENT_SOURCE_DIR}/ecp5_cells.v
      DEPENDS bitstream-${board} ${folder}/quadrille.bit ecp5_cells.v USES_TERMINAL)
    quadrille_verilate(${name} TOP netlist OPTIMISE -O1
      SOURCES ${folder}/model/netlist.v ${CMAKE_CURRENT_SOURCE_DIR}/tristate.v
      ARGUMENTS -Wno-fatal -Wno-lint -Wno-style)
    add_executable(${name} EXCLUDE_FROM_ALL netlist_check.cpp)
    target_link_libraries(${name} PRIVATE faulty_cable model_${name})
    target_compile_definitions(${name} PRIVATE
      NETLIST=V${name} NETLIST_HEADER="V${name}.h" CLOCK_KHZ=${clock_khz} FAST_BAUD=${fast_baud})
    add_custom_target(netlist-${board} COMMAND ${name} USES_TERMINAL)
  endforeach()
endif()
