// The YAML itself. A plain text box lies over a layer that numbers the lines and marks those with problems.
import { announce, app, check, on } from "./app.js";
import { fill, h } from "./dom.js";

const PAUSE = 250; // milliseconds without typing before the draft is checked

export function editor() {
  let waiting;
  const marks = h(".marks", { "aria-hidden": "true" });
  const box = h("textarea", { spellcheck: "false", autocapitalize: "off", "aria-label": "Rules as YAML", oninput, onkeydown });
  const node = h(".editor", h(".sheet", marks, box));

  function oninput() {
    app.text = box.value;
    announce("draft");
    clearTimeout(waiting);
    waiting = setTimeout(check, PAUSE);
  }

  // A new line keeps the indent, which YAML depends on. Tab is left to move the focus.
  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    const line = box.value.slice(0, box.selectionStart).split("\n").at(-1);
    const indent = " ".repeat(line.match(/^[ -]*/)[0].length + (line.trimEnd().endsWith(":") ? 2 : 0));
    if (document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault(); // this keeps undo working
  }

  // Each line of the layer holds the same text, unseen, so the two wrap alike. Only lines that differ are redrawn.
  function draw() {
    if (box.value !== app.text) box.value = app.text;
    const problems = Map.groupBy(app.checked.problems.filter((problem) => problem.here), (problem) => problem.line);
    const lines = app.text.split("\n");
    while (marks.children.length > lines.length) marks.lastChild.remove();
    lines.forEach((text, at) => {
      const found = problems.get(at + 1) ?? [];
      const worst = found.find((problem) => problem.severity === "error") ?? found[0];
      const line = marks.children[at] ?? marks.appendChild(h("div", { "data-line": at + 1 }));
      const key = JSON.stringify([text, worst]);
      if (line.key === key) return;
      Object.assign(line, { key, className: worst?.severity ?? "" });
      const from = (worst?.column ?? 1) - 1;
      const word = worst ? text.slice(from).match(/^[\w-]+|^.?/u)[0] : "";
      const remark = worst && h("span.remark", h("span", `${worst.message}. ${worst.help}`));
      fill(line, text.slice(0, from), worst && h("u", word), text.slice(from + word.length) || (!text && " "), remark);
    });
  }

  function goTo(line) {
    const start = app.text.split("\n", line - 1).reduce((length, text) => length + text.length + 1, 0);
    box.focus({ preventScroll: true });
    box.setSelectionRange(start, start);
    marks.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  on("draft", () => node.hidden || draw());
  return { node, draw, goTo };
}
