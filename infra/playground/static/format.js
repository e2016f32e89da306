// Numbers and times, as the page shows them.

import { page } from "./store.js";

export const count = (number) => number.toLocaleString("en");
export const dollars = (cost) => (cost ? `$${cost.toFixed(4)}` : "$0");

export function seconds(time) {
  return time < 1 ? `${Math.round(time * 1000)} ms` : `${time.toFixed(time < 10 ? 2 : 1)} s`;
}

const clocks = {};

// In the bot's time zone, as `fanline trace` prints them, whatever the browser's is.
function clock(name, options, time) {
  clocks[name] ??= new Intl.DateTimeFormat("en-GB", { timeZone: page.setting.zone, ...options });
  return clocks[name].format(time * 1000);
}

export const timeOfDay = (time) => clock("short", { timeStyle: "short" }, time);

export function dateAndTime(time) {
  const parts = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", second: "2-digit" };
  return clock("long", { ...parts, timeZoneName: "shortOffset" }, time);
}

export function bytes(size) {
  if (size < 1000) return `${size} bytes`;
  return size < 1e6 ? `${(size / 1e3).toFixed(1)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}
