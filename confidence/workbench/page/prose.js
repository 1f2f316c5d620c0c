// The server's sentences, which hold names from the rules and may quote someone's words.
import { h, words } from "./dom.js";
import { state } from "./state.js";

const known = new WeakMap();
function namesIn(table) {
  if (!known.has(table)) known.set(table, new Set(Object.entries(table.facts).flatMap(([name, { values }]) => [name, ...values])));
  return known.get(table);
}

// A name of several words is set apart, so that "no_change is heard" does not read as "no change is heard".
// Nothing else is altered.
export function prose(text) {
  const names = namesIn(state.status.table);
  return text.split(/([\p{L}\p{N}]+(?:_[\p{L}\p{N}]+)+)/u).map((piece, at) => (at % 2 && names.has(piece) ? h("span.name", words(piece)) : piece));
}
