//! Fuzzes the parser of equation files.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pendulo_fuzz::parser(bytes));
