add_library(quadrille_driver
  src/attacks.cpp
  src/card.cpp
  src/codec.cpp
  src/fen.cpp
  src/position.cpp
  src/text.cpp
  src/wire_card.cpp)
set_target_properties(quadrille_driver PROPERTIES OUTPUT_NAME quadrille)
target_include_directories(quadrille_driver PUBLIC include)
target_link_libraries(quadrille_driver PRIVATE fmt::fmt quadrille_settings)
