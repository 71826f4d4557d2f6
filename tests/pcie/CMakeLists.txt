quadrille_verilate_around_lane(pcie TOP qd_pcie_card SOURCES ${QUADRILLE_PCIE_SOURCES})
add_library(root_complex EXCLUDE_FROM_ALL ../models/hard_block.cpp ../models/root_complex.cpp)
target_link_libraries(root_complex PUBLIC test_support PRIVATE model_pcie)
target_link_libraries(unit_tests PRIVATE root_complex)

quadrille_test_program(pcie_tests
  SOURCES endpoint_test.cpp transport_test.cpp LIBRARIES root_complex TAGS tlp bar)

foreach(program qemu_device tlp_bridge)
  add_executable(${program} EXCLUDE_FROM_ALL ${program}.cpp)
  target_link_libraries(${program} PRIVATE root_complex)
endforeach()

add_custom_target(qemu-pcie
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/qemu_guest.py ${PROJECT_BINARY_DIR}
  DEPENDS quadrille qemu_device USES_TERMINAL)
add_custom_target(cocotb-pcie
  COMMAND ${python} -m pip install --quiet -r ${CMAKE_CURRENT_SOURCE_DIR}/requirements.txt
  COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/foreign_root.py ${PROJECT_BINARY_DIR}
  DEPENDS tlp_bridge USES_TERMINAL)
