/* The least that a C program needs to start, print and stop on each chip that `cargo xtask` emulates.
   The program defines `run`. Only the desktop's links a library. */

#include <stdint.h>

static void run(void);

#if defined(__AVR__)

#include <avr/io.h>
#include <avr/pgmspace.h>

/* For a table of words, and to read one of them. */
#define FLASH PROGMEM
#define READ(word) pgm_read_dword(&(word))

static void put(char letter) {
    while (!(UCSR0A & 1 << UDRE0)) {}
    UDR0 = (uint8_t)letter;
}

int main(void) {
    UCSR0B = 1 << TXEN0;
    run();
    /* simavr stops at a sleep that nothing can end. */
    __asm__ volatile("cli\n sleep");
    return 0;
}

#else

#define FLASH
#define READ(word) (word)

#if defined(__thumb__)

/* Semihosting. */
static void request(uint32_t operation, uint32_t argument) {
    register uint32_t r0 __asm__("r0") = operation, r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void put(char letter) { request(0x03, (uint32_t)&letter); }

void _start(void) {
    run();
    request(0x18, 0x20026);
}

/* The top of the micro:bit's RAM, and where to start. */
__attribute__((section(".vectors"))) const uint32_t vectors[2] = {0x20004000, (uint32_t)_start};

#elif defined(__riscv)

/* Linux's system calls, which qemu-riscv32 answers. */
static void request(uint32_t call, uint32_t first, uint32_t second, uint32_t third) {
    register uint32_t a0 __asm__("a0") = first, a1 __asm__("a1") = second, a2 __asm__("a2") = third;
    register uint32_t a7 __asm__("a7") = call;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

static void put(char letter) { request(64, 1, (uint32_t)&letter, 1); }

void _start(void) {
    run();
    request(93, 0, 0, 0);
}

#else

#include <stdio.h>

static void put(char letter) { putchar(letter); }

int main(void) {
    run();
    return 0;
}

#endif
#endif

/* In decimal, on a line of its own. */
static void print(uint32_t word) {
    uint32_t place = 1;
    while (word / place >= 10) place *= 10;
    for (; place > 0; place /= 10) put((char)('0' + word / place % 10));
    put('\n');
}
