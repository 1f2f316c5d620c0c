// Small pieces that every view is built from. A string only ever becomes text, so no one's words can be markup.
import { h as element } from "./vendor/preact.js";

// `h("p.quiet", {attributes}, ...children)`, where the attributes may be left out. The tag may be a component.
export function h(tag, attributes, ...children) {
  if (attributes?.constructor !== Object) [attributes, children] = [{}, [attributes, ...children]];
  if (typeof tag !== "string") return element(tag, attributes, ...children);
  const [name, ...classes] = tag.split(".");
  const all = [classes, attributes.class].flat().filter(Boolean).join(" ");
  return element(name || "div", { ...attributes, class: all || undefined }, ...children);
}

export const words = (name) => String(name).replaceAll("_", " ");
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const whole = (number) => number.toLocaleString("en-GB");
export const count = (n, noun) => `${whole(n)} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(share * 100).toFixed(1)}%`);
export const clip = (text, most) => (text.length > most ? `${text.slice(0, most - 1).trimEnd()}…` : text);
export const replaced = (list, at, ...items) => list.toSpliced(at, 1, ...items);

export const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick: () => onclick(), ...attributes }, label);
export const link = (label, onclick, attributes = {}) => button(label, onclick, { class: "link", ...attributes });
export const bar = (share) => h("span.bar", { "aria-hidden": "true" }, h("i", { style: { width: `${Math.round(share * 100)}%` } }));
export const fault = (error) => error && h("p.fault", { role: "alert" }, sentence(error.message));

export function input(value, onchange, attributes = {}, tag = "input") {
  return h(tag, { value: value ?? "", oninput: ({ target }) => onchange(target.value), ...attributes });
}
export const textarea = (value, onchange, attributes = {}) => input(value, onchange, { dir: "auto", ...attributes }, "textarea");

// Each option is a name, or a value with its label.
export function select(options, chosen, onchange, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, words(option)]));
  const choices = pairs.map(([value, label]) => h("option", { value, key: value }, label));
  return h("select", { value: chosen ?? "", onchange: ({ target }) => onchange(target.value), ...attributes }, choices);
}

export function checkbox(label, checked, onchange, attributes = {}) {
  const box = h("input", { type: "checkbox", checked: Boolean(checked), onchange: ({ target }) => onchange(target.checked), ...attributes });
  return h("label.tick", box, h("span", label));
}

// A heading that starts with # is over numbers. The first cell of each row names it. A row may have a `key`.
export function table(headings, rows, attributes = {}) {
  const numeric = headings.map((heading) => typeof heading === "string" && heading.startsWith("#") && "number");
  const head = headings.map((text, at) => h("th", { scope: "col", class: numeric[at] }, numeric[at] ? text.slice(1) : text));
  const cell = (content, at) => (at ? h("td", { class: numeric[at], "data-name": numeric[at] ? headings[at].slice(1) : undefined }, content) : h("th", { scope: "row" }, content));
  const body = rows.map((cells) => h("tr", { key: cells.key }, cells.map(cell)));
  return h(".scroll", h("table", attributes, h("thead", h("tr", head)), h("tbody", body)));
}
export const keyed = (key, cells) => Object.assign(cells, { key });

const SHOWN = 6;
export function firstFew(items) {
  const rest = items.slice(SHOWN);
  return [h("ul.plain", items.slice(0, SHOWN)), rest.length > 0 && h("details", h("summary", `${rest.length} more`), h("ul.plain", rest))];
}
