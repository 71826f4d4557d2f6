# Writes DIRECTORY/model.cpp, which includes all that Verilator wrote there. The build cannot know
# those files' names beforehand.
file(GLOB sources RELATIVE ${DIRECTORY} ${DIRECTORY}/*.cpp)
list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"\n")
file(WRITE ${DIRECTORY}/model.cpp ${sources})
