// Numbers as text, and a few sums.

const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const extent = (numbers) =>
  numbers.reduce(
    ([low, high], each) => [Math.min(low, each), Math.max(high, each)],
    [Infinity, -Infinity],
  );

const formatCount = (count) => count.toLocaleString("en-US");
const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
const trimmed = (number, digits) => String(Number(number.toPrecision(digits)));

/** The size and name of the unit that suits `number`; nothing if the hint has no units. */
function unitFor(number, hint) {
  if (!Object.hasOwn(data.scales, hint)) return undefined;
  const { smallest, step, units } = data.scales[hint];
  const last = units.findLastIndex((name) => name);
  let index = 0;
  while (index < last && Math.abs(number) / smallest / step ** index >= step - 0.0005) index++;
  return { size: smallest * step ** index, name: units[index] };
}

/** A figure as the Markdown tables show it. */
function formatFigure(figure, hint) {
  if (typeof figure !== "number") return figure ?? "";
  const unit = unitFor(figure, hint);
  if (unit) return (figure / unit.size).toFixed(3) + unit.name;
  if (hint === "percentage") return `${(100 * figure).toFixed(2)}%`;
  if (hint === "sample_size") return `${figure}x`;
  return Number.isInteger(figure) ? String(figure) : trimmed(figure, 5);
}

/** A figure without trailing zeros, for the marks of a scale. */
function formatBrief(number, hint, digits = 6) {
  if (number === 0) return "0";
  const unit = unitFor(number, hint);
  if (unit) return trimmed(number / unit.size, digits) + unit.name;
  return hint === "percentage" ? `${trimmed(100 * number, digits)}%` : trimmed(number, digits);
}

const formatTime = (seconds) => formatFigure(seconds, "duration");
