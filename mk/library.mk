VERSION := $(shell sed -n 's/^.define SC_VERSION "\(.*\)"/\1/p' include/seamcarve.h)
# Its number rises only if a program built against an earlier release would stop working.
SONAME := libseamcarve.so.0
SHARED_LIBRARY := libseamcarve.so.$(VERSION)
LIBRARY_LIBS := -ldl -lm

$(BUILD)/libseamcarve.a: $(LIB_OBJECTS)
	$(QUIET)rm -f $@
	$(call step,AR) $(AR) rcsD $@ $^

$(BUILD)/$(SHARED_LIBRARY): $(LIB_OBJECTS) packaging/libseamcarve.map
	$(call step,LD) $(CC) $(SC_LDFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME),--no-undefined \
	    -Wl,--version-script=packaging/libseamcarve.map $(LIB_OBJECTS) $(LIBRARY_LIBS) -o $@
	$(QUIET)ln -sf $(SHARED_LIBRARY) $(BUILD)/$(SONAME)
	$(QUIET)ln -sf $(SONAME) $(BUILD)/libseamcarve.so

library: $(BUILD)/libseamcarve.a $(BUILD)/$(SHARED_LIBRARY) ## Build only libseamcarve, which needs no codec library

# A sanitizer's run-time belongs to the program.
ifndef SANITIZE
all: library
endif

.PHONY: library
