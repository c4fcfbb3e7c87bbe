CFLAGS = -O2

app: main.o kernel.o rare.o
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^

main.o kernel.o rare.o: app.h

clean:
	rm -f app *.o
