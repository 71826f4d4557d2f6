# Writes DIRECTORY/slow.cpp, which includes the code that Verilator marks as seldom run, and model.cpp,
# which includes the rest. The build cannot know those files' names beforehand.
file(GLOB model RELATIVE ${DIRECTORY} ${DIRECTORY}/*.cpp)
list(TRANSFORM model REPLACE "(.+)" "#include \"\\1\"\n")
set(slow ${model})
list(FILTER slow INCLUDE REGEX "__Slow\\.cpp")
list(FILTER model EXCLUDE REGEX "__Slow\\.cpp")
file(WRITE ${DIRECTORY}/model.cpp ${model})
file(WRITE ${DIRECTORY}/slow.cpp ${slow})
