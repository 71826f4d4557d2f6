# Copies the lane from INPUT to OUTPUT with one more register between the job FSM and the reply buffer.
file(READ ${INPUT} lane)
set(before "    store_q <= store;\n    outcome_q <= outcome;\n    finished_q <= finished && rst_ni;\n")
set(after "    {store_q, outcome_q, late_store, late_outcome} <= {late_store, late_outcome, store, outcome};
    {finished_q, late_finished} <= {late_finished, finished} & {2{rst_ni}};\n")
string(FIND "${lane}" "${before}" found)
if(found EQUAL -1)
  message(FATAL_ERROR "${INPUT} has changed: update ${CMAKE_CURRENT_LIST_FILE} to match")
endif()
string(REPLACE "${before}" "${after}" lane "${lane}")
string(REPLACE "  store_t store, store_q;" "  store_t store, store_q, late_store;
  outcome_t late_outcome;\n  logic late_finished;" lane "${lane}")
file(WRITE ${OUTPUT} "${lane}")
