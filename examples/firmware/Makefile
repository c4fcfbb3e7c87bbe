CC = mlcc arm-none-eabi-gcc
CFLAGS = -mcpu=cortex-m4 -mthumb -Os -ffunction-sections -fdata-sections --specs=nano.specs -I../demo
LDFLAGS = --specs=rdimon.specs -T board.ld -Wl,--gc-sections
vpath %.c ../demo
objects = startup.o sensor.o signal.o picture.o words.o

firmware.elf: $(objects) board.ld
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(objects)

run: firmware.elf
	qemu-system-arm -machine mps2-an386 -nographic -monitor none -semihosting -kernel firmware.elf

.PHONY: run
