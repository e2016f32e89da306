// The chosen row's input and outcome.

import { byId, h, redraw } from "./dom.js";
import { count, seconds } from "./format.js";

export function drawDetail(trace, row) {
  const panels = row ? panelsOf(trace, row) : [];
  for (const { id, agent, outcome } of trace.steps) {
    if (outcome?.detail) panels.unshift([`Why step ${id} (${agent}) failed`, outcome.detail, "failure.wide"]);
  }
  if (trace.logs.length) panels.push(["Warnings logged in this turn", trace.logs.map(logged), "wide"]);
  redraw(byId("detail"), panels, () => [
    !row && h("p.hint", {}, "Choose a row for its input and outcome."),
    ...panels.map(([title, value, kind = ""]) =>
      h(`section.${kind}`, {}, h("h3", {}, title), content(title, value)),
    ),
  ]);
}

function panelsOf({ turn, steps, replays }, { id, step, send }) {
  if (step) {
    const { detail, ...outcome } = step.outcome ?? {}; // The detail has a panel of its own.
    return [
      ["Input", step.input],
      ["Outcome", step.outcome ? outcome : `None: ${step.state}.`],
      step.calls.length && ["Model calls", step.calls.map(modelCall)],
      step.attempts && ["Run it again", replays[step.id], "command.wide"],
    ].filter(Boolean);
  }
  if (send) {
    const { how, attempts, refusals, parts, text, messages } = send;
    return [
      ["Delivery", { how, "reply calls": attempts, refusals, "steps shown": parts.join(", "), text }],
      ["Messages", JSON.stringify(messages, null, 2)],
    ];
  }
  if (id !== "webhook") return [["Delivery", "Nothing has been composed yet."]];
  const plan = steps.filter((each) => !each.id.includes(".")).map((each) => each.input);
  return [
    ["Input", { turn: turn.id, chat: turn.group ? "group" : "1:1", text: turn.text }],
    ["Plan", JSON.stringify(plan, null, 2)],
  ];
}

function modelCall(call) {
  const tokens = `${count(call.input_tokens)} in, ${count(call.output_tokens)} out`;
  const queries = call.queries ? `, ${call.queries} grounding queries` : "";
  return `${call.model}: ${tokens}${queries}, ${seconds(call.seconds)}`;
}

function logged({ function: name, message, severity, stack = [], ...rest }) {
  const fields = Object.entries(rest).map(([key, value]) => `${key}=${value}`);
  return [`${severity} ${name}: ${message} ${fields.join(" ")}`, ...stack].join("\n    ");
}

function shown(value) {
  if (typeof value !== "object") return String(value);
  const nested = Object.values(value).some((each) => typeof each === "object");
  if (nested) return JSON.stringify(value, null, 2);
  const lines = Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join(": "));
  return lines.join("\n");
}

function content(title, value) {
  const attributes = { tabindex: 0, role: "group", "aria-label": title };
  if (typeof value === "string") return h("pre", attributes, value);
  if (Array.isArray(value)) return h("pre", attributes, value.join("\n"));
  const fields = Object.entries(value).flatMap(([name, each]) => [
    h("dt", {}, name),
    h("dd", {}, shown(each)),
  ]);
  return h("div.fields", attributes, h("dl", {}, fields));
}
