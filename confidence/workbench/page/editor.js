// The YAML itself. A plain text box lies over a layer that numbers the lines and marks those with problems.
import { useLayoutEffect, useMemo, useRef, useState } from "./vendor/hooks.js";
import { h, link, textarea } from "./dom.js";
import { change } from "./server.js";
import { keep, state } from "./state.js";

const PAUSE = 300; // milliseconds without typing before the draft is changed
let waiting;

// `typing` is the text in the box, and the draft as it was `before`, until the server has taken the change.
let sending = Promise.resolve();
export function sendTyping() {
  clearTimeout(waiting);
  return (sending = sending.catch(() => {}).then(async () => {
    const sent = state.kept.typing;
    if (!sent) return;
    await change("replace_text", { ...sent, typing: true });
    const now = state.kept.typing;
    keep({ typing: now && now.after !== sent.after ? { before: sent.after, after: now.after } : null });
  }));
}

// A new line keeps the indent, which YAML depends on. Tab is left to move the focus.
function onkeydown(event) {
  if (event.key !== "Enter" || event.isComposing) return;
  const line = event.target.value.slice(0, event.target.selectionStart).split("\n").at(-1);
  const indent = " ".repeat(line.match(/^[ -]*/)[0].length + (line.trimEnd().endsWith(":") ? 2 : 0));
  if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault(); // this keeps undo working
}

// Each line of the layer holds the same text, unseen, so the two wrap alike.
function Line({ text, number, found }) {
  const worst = found?.find((problem) => problem.severity === "error") ?? found?.[0];
  return useMemo(() => {
    const from = (worst?.column ?? 1) - 1;
    const word = worst ? text.slice(from).match(/^[\w-]+|^.?/u)[0] : "";
    const remark = worst && h("span.remark", h("span", `${worst.message}. ${worst.help}`));
    return h("div", { "data-line": number, class: worst?.severity }, text.slice(0, from), worst && h("u", word), text.slice(from + word.length) || (!text && " "), remark);
  }, [text, worst]);
}

// `goTo` is a new object for each request to show a line.
export function Editor({ problems, goTo }) {
  const { typing } = state.kept;
  const text = typing?.after ?? state.status.text;
  const [box, marks, [clash, setClash]] = [useRef(), useRef(), useState(false)];
  const send = () => sendTyping().then(() => setClash(false), (error) => (error.code === "conflict" ? setClash(true) : Promise.reject(error)));
  useLayoutEffect(() => void send(), []);
  useLayoutEffect(() => {
    if (!goTo) return;
    const start = text.split("\n", goTo.line - 1).reduce((length, each) => length + each.length + 1, 0);
    box.current.focus({ preventScroll: true });
    box.current.setSelectionRange(start, start);
    marks.current.children[goTo.line - 1]?.scrollIntoView({ block: "center" });
  }, [goTo]);

  function type(after) {
    keep({ typing: { before: state.kept.typing?.before ?? state.status.text, after } });
    clearTimeout(waiting);
    waiting = setTimeout(send, PAUSE);
  }
  const mine = () => (keep({ typing: { ...typing, before: state.status.text } }), send());
  const byLine = Map.groupBy(problems.filter((problem) => problem.here), (problem) => problem.line);
  const lines = text.split("\n").map((each, at) => h(Line, { text: each, number: at + 1, found: byLine.get(at + 1) }));
  const attributes = { ref: box, dir: "ltr", spellcheck: false, autocapitalize: "off", "aria-label": "Rules as YAML", onkeydown, onblur: send };
  return [
    clash && typing && h("p.empty.warn", { role: "alert" }, "These lines have also been changed in another tab, or on disk. ", link("Use mine", mine), " or ", link("use theirs", () => keep({ typing: null })), "."),
    h(".editor", h(".sheet", h(".marks", { ref: marks, "aria-hidden": "true" }, lines), textarea(text, type, attributes))),
  ];
}
