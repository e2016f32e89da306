// Numbers, as the page shows them.

export const count = (number) => number.toLocaleString("en");
export const dollars = (cost) => (cost ? `$${cost.toFixed(4)}` : "$0");

export function seconds(time) {
  return time < 1 ? `${Math.round(time * 1000)} ms` : `${time.toFixed(time < 10 ? 2 : 1)} s`;
}

export function bytes(size) {
  if (size < 1000) return `${size} bytes`;
  return size < 1e6 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}
