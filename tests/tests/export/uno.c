/* Runs an ATmega328P's program in simavr, with its pins at a test's ends of two pipes.
   Each line that it reads is the millivolts on A0. It then runs for 250 us, and answers with the PWM of
   pin 9 from 0 to 255, the level of pin 8, and the cycle at which the last conversion of A0 began.
   What the program prints goes to standard error. */

#include <simavr/avr_adc.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdio.h>

enum { PORTB = 0x25, TCCR1A = 0x80, OCR1AL = 0x88, CYCLES = 4000 };

static avr_t *avr;
static unsigned long long converted;

static void on_byte(avr_irq_t *irq, uint32_t value, void *unused) {
    (void)irq, (void)unused;
    fputc((int)value, stderr);
}

static void on_conversion(avr_irq_t *irq, uint32_t value, void *unused) {
    (void)irq, (void)value, (void)unused;
    converted = avr->cycle;
}

static void say_nothing(avr_t *chip, int level, const char *format, va_list values) {
    (void)chip, (void)level, (void)format, (void)values;
}

int main(int count, char **arguments) {
    static elf_firmware_t firmware;
    uint32_t flags = 0, millivolts;
    avr_global_logger_set(say_nothing);
    if (count != 2 || elf_read_firmware(arguments[1], &firmware) != 0) return 1;
    avr = avr_make_mcu_by_name("atmega328p");
    avr_init(avr);
    avr_load_firmware(avr, &firmware);
    avr->frequency = 16000000;
    avr->vcc = avr->avcc = avr->aref = 5000;
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), on_byte, NULL);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_OUT_TRIGGER), on_conversion, NULL);
    for (avr_cycle_count_t end = CYCLES; scanf("%u", &millivolts) == 1; end += CYCLES) {
        avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, ADC_IRQ_ADC0), millivolts);
        while (avr->cycle < end) {
            if (avr_run(avr) == cpu_Crashed) return 1;
        }
        /* For 0 and 255, analogWrite turns the timer's output off and sets the pin. */
        const int pwm = avr->data[TCCR1A] & 0x80 ? avr->data[OCR1AL] : avr->data[PORTB] & 2 ? 255 : 0;
        printf("pins %d %d %llu\n", pwm, avr->data[PORTB] & 1, converted);
        fflush(stdout);
    }
    return 0;
}
