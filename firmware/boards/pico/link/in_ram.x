/* A tick must not wait for the flash cache, so all code and constants run from RAM but for this list.
 *
 * It names large things that no tick reaches, by parts of their symbols. A test of the call graph
 * names any of them that one does. `cargo xtask budget` says when RAM needs the list to grow. */
SECTIONS {
    .in_flash : ALIGN(4) {
        /* The LED shows */
        *(.text.*pendulo_app*demos* .text.*pendulo_core*particle* .text.*pendulo_core*field*)
        *(.text.*pendulo_core*linkage* .text.*pendulo_core*contact*)
        *(.text.*pendulo_pico*Link*play*)
        /* Floating point in software */
        *(.text.*libm* .text.*compiler_builtins*float*)
        /* Starting, and the scenario */
        *(.in_flash)
        *(.text.*rtic_init* .text.*statics*fill* .rodata.*SLOT*)
        *(.text.*pendulo_app*stack*apart* .text.*pendulo_app*with_words* .text.*pendulo_app*control*system*load*)
        /* Messages, which are taken apart and put together outside the supervisor's lock */
        *(.text.*serde* .text.*postcard* .text.*pendulo_link*server*encode*)
        /* USB's descriptors */
        *(.text.*usb*descriptor*)
        . = ALIGN(64);
    } > FLASH
} INSERT AFTER .rodata;

/* Start-up copies this with the statics' first values. */
SECTIONS {
    .in_ram : ALIGN(8) {
        *(.text .text.* .rodata .rodata.*)
        . = ALIGN(4);
    } > RAM AT> FLASH
} INSERT AFTER .data;

ASSERT(LOADADDR(.in_ram) - __sidata == ADDR(.in_ram) - __sdata && __edata >= ADDR(.in_ram) + SIZEOF(.in_ram),
       "start-up would not copy .in_ram to its place");
