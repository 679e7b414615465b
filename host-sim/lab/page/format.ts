// Numbers and messages, as a reader sees them.

/** With a true minus sign, and an exponent if it is very large or small. */
export function brief(value: number | null, digits = 3): string {
  if (value === null || !Number.isFinite(value)) return '–';
  return plain(value, digits).replace('e+', 'e').replaceAll('-', '−');
}

/** The same, as it would be typed. */
export function plain(value: number, digits: number): string {
  const [rounded, size] = [Number(value.toPrecision(digits)), Math.abs(value)];
  return rounded === 0 || (size >= 1e-3 && size < 1e6) ? String(rounded) : rounded.toExponential().replace('e+', 'e');
}

export function withUnit(name: string, unit: string): string {
  return unit ? `${name} (${unit})` : name;
}

/** The program's messages speak of its command line, where the page has controls. */
const REWORDINGS: [RegExp, string][] = [
  [/^error: /, ''],
  [/`(.*?)`/g, '‘$1’'],
  [/--dt ([\d.e-]*\d)(?![\w/]|\.\d)/g, 'dt = $1 s'],
  [/--(dt|duration|method|numeric|tolerance)\b/g, '$1'],
  [/,? or with --set/g, ''],
  [/--set /g, ''],
  [/--free makes/g, 'a search makes'],
  [/to --free/g, 'to the ticked values'],
  [/Type clear\b/g, 'Press Start'],
  [/type clear\b/g, 'press Start'],
  [
    /it needs a line such as scenario = .*/,
    'it needs a line [plant], and under that one such as equations = "x\' = -x"',
  ],
];

export function reworded(text: string): string {
  return REWORDINGS.reduce((so, [pattern, words]) => so.replace(pattern, words), text);
}

/** A message as a sentence. One that starts with a user's name keeps its case. */
export function sentence(message: unknown): string {
  const text = reworded(message instanceof Error ? message.message : String(message));
  const isWord = /^(the|this|there|it|its|a|an|on|only|no|nothing|cannot|that|rounding) /.test(text);
  return (isWord ? text.charAt(0).toUpperCase() + text.slice(1) : text) + (/[.?!]$/.test(text) ? '' : '.');
}
