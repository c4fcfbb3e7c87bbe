CFLAGS = -O2

demo: main.o signal.o picture.o words.o
	$(CC) $(CFLAGS) -o $@ $^

main.o signal.o picture.o words.o: demo.h

check: demo
	./demo

clean:
	rm -f demo *.o

.PHONY: check clean
