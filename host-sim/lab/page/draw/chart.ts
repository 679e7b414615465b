// Lines on a pair of axes.

import { FURTHEST, type Span, mapping, padded, paintAxes, plotBox } from './axes.ts';
import { DASHES, type Palette, Surface, font } from './surface.ts';

/** On a log axis, nothing further below the highest value is shown. */
const MOST_DECADES = 14;

export interface Line {
  /** With none, it is left out of the legend. */
  label?: string;
  /** Its place among the colours and dashes. With none, it is a grey reference. */
  style?: number;
  rows: readonly (number | null)[][];
  /** The places of its two values in a row. */
  x: number;
  y: number;
}

export interface Plot {
  lines: Line[];
  labels: [string, string];
  /** Each axis's unit, in SI. */
  units?: [number, number];
  across?: Span;
  isLog?: boolean;
  /** Whether each line ends in a dot. */
  hasHeads?: boolean;
  /** The upright axis keeps within this many times the span of the first line. */
  reach?: number;
}

export class Chart extends Surface {
  #plot: Plot = { lines: [], labels: ['', ''] };

  show(plot: Plot): void {
    this.#plot = plot;
    this.draw();
  }

  protected paint(context: CanvasRenderingContext2D, colours: Palette): void {
    const { lines, labels, units = [1, 1], isLog = false, hasHeads, reach } = this.#plot;
    const xOf = (value: number | null | undefined): number => (value ?? NaN) / units[0];
    const yOf = (value: number | null | undefined): number =>
      isLog ? Math.log10(value ?? NaN) : (value ?? NaN) / units[1];
    const across =
      this.#plot.across ??
      padded(
        extent(lines, (row, line) => xOf(row[line.x])),
        0.06,
      );
    let up = padded(
      extent(lines, (row, line) => yOf(row[line.y])),
      0.06,
    );
    if (isLog) up = [Math.max(Math.floor(up[0]), up[1] - MOST_DECADES), Math.ceil(up[1])];
    if (reach) {
      const [low, high] = padded(
        extent(lines.slice(0, 1), (row, line) => yOf(row[line.y])),
        reach,
      );
      up = [Math.max(up[0], low), Math.min(up[1], high)];
    }
    const named = lines.filter((it) => it.label);
    const box = plotBox(this.width, this.height, named.length > 0 ? 28 : 10);
    const [toX, toY] = mapping(box, across, up);
    paintAxes(context, colours, box, [across, up], labels, isLog);

    const pen = ({ style }: Line): void => {
      context.strokeStyle = context.fillStyle = style === undefined ? colours.fixture : colours.series(style);
      context.lineWidth = style === undefined ? 5 : 2.25;
      context.setLineDash(DASHES[(style ?? 0) % DASHES.length] ?? []);
      context.beginPath();
    };
    Object.assign(context, { font: font(13), textBaseline: 'middle' });
    let left = box.left;
    for (const line of named) {
      pen(line);
      context.moveTo(left, 13);
      context.lineTo(left + 26, 13);
      context.stroke();
      context.fillStyle = colours.ink;
      context.fillText(line.label ?? '', left + 32, 13);
      left += 46 + context.measureText(line.label ?? '').width;
    }

    context.beginPath();
    context.rect(box.left, box.top, box.width, box.height);
    context.clip();
    for (const line of lines) {
      pen(line);
      let [lastX, lastY] = [NaN, NaN];
      for (const row of line.rows) {
        const value = yOf(row[line.y]);
        const x = toX(xOf(row[line.x]));
        const y = toY(value);
        if (!Number.isFinite(value)) lastX = NaN;
        else if (Number.isNaN(lastX)) context.moveTo((lastX = x), (lastY = y));
        // A point within a pixel of the last would only take time.
        else if (Math.abs(x - lastX) + Math.abs(y - lastY) > 1) context.lineTo((lastX = x), (lastY = y));
      }
      context.stroke();
      context.beginPath();
      if (hasHeads) context.arc(lastX, lastY, 5, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

/** The lowest and the highest finite value. */
function extent(lines: Line[], value: (row: (number | null)[], line: Line) => number): Span {
  let [low, high] = [Infinity, -Infinity];
  for (const line of lines) {
    for (const row of line.rows) {
      const it = value(row, line);
      if (it < low && it > -FURTHEST) low = it;
      if (it > high && it < FURTHEST) high = it;
    }
  }
  return [low, high];
}
