# For a package with no usable build files of its own: links PROGRAM from SOURCES.
$(PROGRAM): $(addsuffix .o,$(basename $(SOURCES)))
	$(LINKER) $(CFLAGS) -o $@ $^ -lm $(LDLIBS)
