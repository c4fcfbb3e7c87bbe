# For a package with no usable build files of its own: links PROGRAM from SOURCES.
$(PROGRAM): $(SOURCES:.c=.o)
	$(CC) $(CFLAGS) -o $@ $^ -lm
