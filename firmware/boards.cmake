# Reads boards.json. Sets QUADRILLE_BOARDS, and defines board_value(VARIABLE BOARD KEY...), which gives
# 0 for a key that the board lacks. Writes the driver's table of FPGAs.
set(QUADRILLE_BOARD_TABLE ${CMAKE_CURRENT_LIST_DIR}/boards.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${QUADRILLE_BOARD_TABLE})
file(READ ${QUADRILLE_BOARD_TABLE} QUADRILLE_BOARD_JSON)

function(board_value variable)
  string(JSON value ERROR_VARIABLE missing GET "${QUADRILLE_BOARD_JSON}" ${ARGN})
  if(missing)
    set(value 0)
  endif()
  set(${variable} "${value}" PARENT_SCOPE)
endfunction()

string(JSON board_count LENGTH "${QUADRILLE_BOARD_JSON}")
math(EXPR last_board "${board_count} - 1")
foreach(index RANGE ${last_board})
  string(JSON board MEMBER "${QUADRILLE_BOARD_JSON}" ${index})
  list(APPEND QUADRILLE_BOARDS ${board})
endforeach()

set(board_fpgas "")
foreach(board IN LISTS QUADRILLE_BOARDS)
  board_value(device ${board} device)
  board_value(bootloader_end ${board} bootloader_end)
  string(REGEX MATCH "([0-9]+)k" _ "${device}")
  string(APPEND board_fpgas "BoardFpga{\"${board}\", ${CMAKE_MATCH_1}, ${bootloader_end}},\n")
endforeach()
file(CONFIGURE OUTPUT driver/board_fpgas.inc CONTENT "${board_fpgas}")
