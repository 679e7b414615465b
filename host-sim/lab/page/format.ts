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

/** A message of the program's as a sentence. Its options are the page's controls, so they lose their dashes. */
export function sentence(message: unknown): string {
  const text = (message instanceof Error ? message.message : String(message)).replace(/^error: /, '');
  const own = text
    .replace(/`(.*?)`/g, '‘$1’')
    .replace(/--set /g, '')
    .replace(/--(dt|duration|method|numeric|tolerance)\b/g, '$1');
  const isWord = /^(the|this|there|it|its|a|an|on|only|no|nothing|cannot|that|rounding) /.test(own);
  return (isWord ? own.charAt(0).toUpperCase() + own.slice(1) : own) + (/[.?!]$/.test(own) ? '' : '.');
}
