# Copies the skid buffer from INPUT to OUTPUT with a fault: a stall does not hold its output's data.
file(READ ${INPUT} correct)
string(REPLACE "if (advance) data_o <=" "data_o <=" faulty "${correct}")
if(faulty STREQUAL correct)
  message(FATAL_ERROR "${INPUT} has changed: update ${CMAKE_CURRENT_LIST_FILE} to match")
endif()
file(WRITE ${OUTPUT} "${faulty}")
