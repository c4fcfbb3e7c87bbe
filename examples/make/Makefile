CC = mlcc
CFLAGS = -O2 -MMD
vpath %.c ../demo
objects = main.o signal.o picture.o words.o

app: $(objects)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(objects)

# A new plan, model or setting rebuilds the objects.
$(objects): mlcc.stamp
mlcc.stamp: FORCE
	@mlcc stamp $@
FORCE:

-include $(objects:.o=.d)
