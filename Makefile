# The engine alone, as OpenBench builds it: `make -j EXE=name`. It needs only a C++20 compiler.
# ./run builds the whole program.

EXE = quadrille
CXXFLAGS = -O3 -march=native
machine := $(shell $(CXX) -dumpmachine)
OBJECTS = build-standalone/$(machine)

tops := driver sim host
folders := $(foreach top,$(tops),$(addprefix $(top)/,\
  $(shell sed -n 's/^quadrille_folder.\([a-z]*\) .*STANDALONE.*/\1/p' $(top)/CMakeLists.txt)))
sources := $(wildcard $(folders:=/*.cpp))
version := $(shell sed -n 's/^project.quadrille VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
flags := -std=c++20 -pthread -DNDEBUG -DQUADRILLE_VERSION='"$(version)"' \
  $(addprefix -I,$(tops) driver/include sim/include host/standalone/include $(OBJECTS))

ifeq ($(filter x86_64-%,$(machine)),)
  sources := $(filter-out %_avx2.cpp,$(sources))
endif
%_avx2.o: flags += -mavx2
ifneq ($(filter %-mingw32,$(machine)),)
  # GCC cannot align a stack for AVX there.
  flags += -static -Wa,-muse-unaligned-vector-move
endif

objects := $(sources:%.cpp=$(OBJECTS)/%.o)

$(EXE): $(objects)
	$(CXX) $(flags) $(CXXFLAGS) $^ $(LDFLAGS) -o $@

$(OBJECTS)/%.o: %.cpp $(OBJECTS)/settings | $(OBJECTS)/shipped_weights.inc
	@mkdir -p $(@D)
	$(CXX) $(flags) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(OBJECTS)/shipped_weights.inc: driver/eval/shipped_weights.txt
	@mkdir -p $(@D)
	sed 's/.*/"&",/' $< > $@

# It changes only with the compiler or its flags.
$(OBJECTS)/settings: FORCE
	@mkdir -p $(@D)
	@test "$$(cat $@ 2>/dev/null)" = '$(CXX) $(CXXFLAGS)' || echo '$(CXX) $(CXXFLAGS)' > $@

clean:
	rm -rf $(OBJECTS) $(EXE)

.PHONY: clean FORCE
.DELETE_ON_ERROR:

-include $(objects:.o=.d)
