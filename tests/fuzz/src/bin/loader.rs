//! Fuzzes the loader of equation files.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pendulo_fuzz::loader(bytes));
