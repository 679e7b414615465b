// Runs a program of firmware/measure on rp2040js's Cortex-M0+, with a SysTick that counts its cycles.
//
// Only the core is used. Memory is flat and has no wait states, and a multiply takes one cycle.

import { readFileSync } from 'node:fs';
import { Simulator } from 'rp2040js';

/** As in firmware/measure/memory.x. Here RAM follows flash in one buffer. */
const FLASH_BYTES = 4 << 20;
const RAM_BYTES = 1 << 20;
const RAM_START = 0x20000000;
const SYSTICK = { first: 0xe000e010, current: 0xe000e018 };
const SEMIHOSTING = { breakpoint: 0xab, open: 0x01, write: 0x05, exit: 0x18, success: 0x20026 };

const memory = Buffer.alloc(FLASH_BYTES + RAM_BYTES);
const view = new DataView(memory.buffer);

/** @param {number} address */
const place = (address) => (address < RAM_START ? address : address - RAM_START + FLASH_BYTES);

/** @param {Buffer} elf */
function load(elf) {
  const LOAD = 1;
  for (let index = 0; index < elf.readUInt16LE(44); index++) {
    const header = elf.readUInt32LE(28) + index * elf.readUInt16LE(42);
    const [type, offset, , address, size] = [0, 4, 8, 12, 16].map((at) => elf.readUInt32LE(header + at));
    if (type === LOAD) memory.set(elf.subarray(offset, offset + size), place(address));
  }
}

/** @param {import('rp2040js').RP2040} mcu */
function run(mcu) {
  const { core } = mcu;

  // An access outside the memory throws. SysTick runs down from reset, and never reports a wrap.
  core.readUint8 = (address) => view.getUint8(place(address));
  core.readUint16 = (address) => view.getUint16(place(address), true);
  core.readUint32 = (address) => {
    if (address < SYSTICK.first) return view.getUint32(place(address), true);
    return address === SYSTICK.current ? -core.cycles & 0xffffff : 0;
  };
  core.writeUint8 = (address, value) => view.setUint8(place(address), value);
  core.writeUint16 = (address, value) => view.setUint16(place(address), value, true);
  core.writeUint32 = (address, value) => {
    if (address < SYSTICK.first) view.setUint32(place(address), value, true);
  };

  let running = true;
  mcu.onBreak = (code) => {
    const [operation, argument] = core.registers;
    if (code !== SEMIHOSTING.breakpoint) throw new Error(`a trap at 0x${core.PC.toString(16)}`);
    if (operation === SEMIHOSTING.write) {
      const start = place(core.readUint32(argument + 4));
      process.stdout.write(memory.toString('utf8', start, start + core.readUint32(argument + 8)));
    } else if (operation === SEMIHOSTING.exit) {
      running = false;
      process.exitCode = argument === SEMIHOSTING.success ? 0 : 1;
    }
    // A handle for a file that is opened, and otherwise success.
    core.registers[0] = operation === SEMIHOSTING.open ? 1 : 0;
  };

  core.SP = core.readUint32(0);
  core.PC = core.readUint32(4) & ~1;
  while (running) core.executeInstruction();
}

load(readFileSync(process.argv[2]));
run(new Simulator().rp2040);
