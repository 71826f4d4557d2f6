find_package(PkgConfig REQUIRED)
pkg_check_modules(usb REQUIRED IMPORTED_TARGET libusb-1.0 libftdi1>=1.5)
find_package(ZLIB REQUIRED)

set(revisions "")
set(own_devices "")
foreach(board IN LISTS QUADRILLE_BOARDS)
  foreach(key number fast_baud slow_baud clock_khz lanes contexts search bulk_counter)
    board_value(${key} ${board} ${key})
  endforeach()
  foreach(key search bulk_counter)
    string(REPLACE ON true ${key} ${${key}})
    string(REPLACE OFF false ${key} ${${key}})
  endforeach()
  string(JSON count LENGTH "${QUADRILLE_BOARD_JSON}" ${board} usb)
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    foreach(key product_id name_prefix channel loader)
      board_value(${key} ${board} usb ${index} ${key})
    endforeach()
    string(APPEND revisions "BoardRevision{\"${board}\", ${number}, ${fast_baud}, ${slow_baud}, "
      "${product_id}, \"${name_prefix}\", '${channel}', \"${loader}\", "
      "${clock_khz}, ${lanes}, ${contexts}, ${search}, ${bulk_counter}},\n")
  endforeach()
  foreach(key vendor_id product_id product)
    board_value(${key} ${board} ulpi ${key})
  endforeach()
  if(vendor_id)
    string(APPEND own_devices "OwnDevice{${vendor_id}, ${product_id}, R\"(${product})\"},\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT own_devices.inc CONTENT "${own_devices}")
file(CONFIGURE OUTPUT board_revisions.inc CONTENT "${revisions}")

add_library(quadrille_driver STATIC
  src/attacks.cpp
  src/boards.cpp
  src/card.cpp
  src/codec.cpp
  src/fen.cpp
  src/hardware.cpp
  src/job.cpp
  src/link/connection.cpp
  src/link/frame.cpp
  src/link/link_transport.cpp
  src/pcie/discovery.cpp
  src/pcie/sysfs.cpp
  src/pcie/transport.cpp
  src/pcie/vfio.cpp
  src/position.cpp
  src/request_log.cpp
  src/text.cpp
  src/usb/bulk_pipes.cpp
  src/usb/discovery.cpp
  src/usb/ftdi_port.cpp
  src/usb/high_speed_port.cpp
  src/usb/link.cpp
  src/weights.cpp
  src/wire_card.cpp)
# Only include/ is installed. The headers in internal/ are for sim/, host/ and the tests.
target_include_directories(quadrille_driver PUBLIC include internal PRIVATE src ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(quadrille_driver PRIVATE fmt::fmt PkgConfig::usb ZLIB::ZLIB quadrille_shareable)
