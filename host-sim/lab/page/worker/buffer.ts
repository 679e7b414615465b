// The build puts this in place of Node's global, which the emulator uses.

export { Buffer } from 'buffer';
