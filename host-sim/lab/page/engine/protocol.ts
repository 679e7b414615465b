// What the page may ask of the wasm. The other side is src/request.rs. Every number is in SI units.

/** In m, with y upwards. */
export type Place = [number, number];
export type Segment = [Place, Place];

export interface ScenarioFile {
  /** Without `.toml`. */
  name: string;
  text: string;
}

export interface Scene {
  rods: Segment[];
  wires: Segment[];
  scenery: Segment[];
  bodies: Place[][];
  fixtures: Place[][];
  /** Each with its radius, which is zero for a point. */
  masses: [Place, number][];
  pivots: Place[];
  marks: Place[];
  labels: [Place, string][];
  covered: Place[];
  isGraph: boolean;
  axes: [string, string] | null;
}

export interface Unit {
  symbol: string;
  /** In the SI unit. */
  size: number;
}

export interface Key {
  name: string;
  about: string;
  text: string;
  choices: string[];
  /** Only a number has any. The SI one is first. */
  units: Unit[] | null;
  /** The symbol that the file writes it with. */
  shown: string | null;
  mayBeNegative: boolean;
  mayBeZero: boolean;
}

export interface Column {
  name: string;
  unit: string;
}

export interface Description {
  file: ScenarioFile;
  /** The built-in scenario that it names. An equation file names none. */
  scenario: string | null;
  about: string;
  columns: Column[];
  keys: Key[];
  states: string[];
  parameters: string[];
  /** Whether the key `method` changes how it steps. */
  takesMethod: boolean;
  /** Simulated seconds in a real one, as a rule. */
  speed: number;
  duration: number;
  maths: { title: string; rows: string[] }[];
}

export interface Frame {
  time: number;
  /** Whether its steps took more time than it had. */
  isBehind: boolean;
  scene: Scene;
  row: number[];
  /** The time and then the columns, since the last frame. */
  samples: number[][];
  /** Where the masses were at each of those times. */
  trail: Place[][];
  /** Each mass's velocity and acceleration. */
  motions: [Place, Place][];
  /** Kinetic and potential. */
  energies: [number, number] | null;
  figures: { name: string; value: number | null; unit: string }[];
  failure: string | null;
  warnings: string[];
  /** Only at the end of a run that no hand has touched. */
  hash: string | null;
}

/** The keys in which a run differs from its file. */
export type Variant = Record<string, string>;

export interface Comparison {
  costs: ({ instructions: number; isEstimate: boolean } | null)[];
  reference: string | null;
  column: number;
}

export interface Word {
  name: string;
  unit: string;
  /** From the highest down. */
  bits: string;
  /** The worth of an integer's lowest bit. */
  step: number | null;
  /** JSON has no NaN and no infinity. */
  value: number | null;
}

export interface RunFrame {
  scene: Scene;
  truth: Scene;
  /** The time, the value, the error and the true value. */
  samples: [number, number, number | null, number][];
  worst: number;
  saturations: number;
  words: Word[];
  failure: string | null;
  hash: string | null;
}

export interface PrecisionFrame {
  time: number;
  runs: (RunFrame | { refusal: string })[];
  hasEnded: boolean;
}

export interface Preview {
  about: string;
  scene: Scene;
  trail: Place[][];
}

export interface Plate {
  centre: Place;
  inertia: number;
  pivotInertia: number;
  /** From the pivot to the centre. */
  arm: number;
}

export type PlayAction =
  | 'step'
  | 'restart'
  | 'carry_on'
  | { advance: number }
  | { hold: { mass: number; place: Place } }
  | { release: number }
  | { kick: Place };

export type PrecisionAction = 'step' | { advance: number } | { flip: { run: number; word: number; bit: number } };

/** The virtual board, after a while. */
export interface BoardFrame {
  time: number;
  /** Of the matrix, from the top. The highest bit is on the left. */
  rows: number[];
  /** The width of the first servo's last pulse, in µs. */
  pulse: number | null;
  isLit: boolean;
  /** Since the last frame. */
  serial: number[];
  plant: { scene: Scene } | null;
}

/** Each request, with what it takes and what it gives. The last two go to the emulator. */
export interface Requests {
  named: [{ name: string; set: [string, string][] }, ScenarioFile];
  preview: [string, Preview];
  describe: [ScenarioFile, Description];
  open: [ScenarioFile, Description];
  change: [{ key: string; text: string }, Description];
  play: [PlayAction, Frame];
  compare: [{ file: ScenarioFile; variants: Variant[]; column: string }, Comparison];
  precision: [PrecisionAction, PrecisionFrame];
  plate: [{ columns: number; weights: number[]; width: number; mass: number; pivot: Place }, Plate];
  boot: [{ image: Uint8Array; file: ScenarioFile | null }, { waitsForButton: boolean } | null];
  run: [{ seconds: number; isPressed: boolean; kick: number; serial: number[]; hasUsb: boolean }, BoardFrame];
}

/** Where in a file a mistake lies. With nothing `marked`, it is the whole line. */
export interface Location {
  line: number;
  before: string;
  marked: string;
}

/** After a trap the wasm is broken, since its memory cannot be trusted. */
export type Answer = { value: unknown } | { error: string; place: Location | null } | { error: string; isBroken: true };

export type Files = Record<string, Uint8Array<ArrayBuffer>>;

/** What a worker is sent. It either answers requests, or runs one command. */
export type Order =
  | { module: WebAssembly.Module }
  | { request: Record<string, unknown> }
  | { command: string[]; files: Files; hasPort: boolean }
  | { typed: string }
  | { received: Uint8Array };

/** What a command's worker says. */
export type Report =
  { stdout: string } | { stderr: string } | { sent: Uint8Array } | { files: Files } | { succeeded: boolean };
