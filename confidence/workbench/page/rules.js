// The rules as a table or as YAML, beside what saving them would do.
import { app, call, setDraft } from "./app.js";
import { button, checkbox, fill, h, redraw, table, words } from "./dom.js";
import { editor } from "./editor.js";
import { effects } from "./readiness.js";
import { reviewPanel } from "./review.js";
import { ruleForm } from "./ruleform.js";

export function rulesView(root) {
  const history = []; // drafts before each edit by form; the text box has an undo of its own
  let edits = Promise.resolve();
  let mode = app.usable ? "table" : "yaml";
  const search = h("input", { type: "search", placeholder: "Find a rule", "aria-label": "Find a rule", oninput: drawTable });
  const [tools, listing, yaml] = [h(".tools"), h(".listing"), editor()];
  const panel = h("aside.panel.review", { "aria-label": "Before saving" });
  const review = reviewPanel(panel, (line) => {
    show("yaml");
    yaml.goTo(line);
  });
  fill(root, tools, h(".split", h(".work", listing, yaml.node), panel));

  // One at a time, so that each starts from the draft that the last one left.
  function edit(request) {
    const done = edits.then(async () => {
      const { text } = await call("edit", { text: app.text, ...request });
      history.push({ before: app.text, after: text });
      await setDraft(text);
    });
    edits = done.catch(drawTable);
    return done;
  }

  function show(wanted) {
    mode = wanted;
    draw();
  }

  function row(rule) {
    const toggle = (on) => edit({ action: on ? "enable" : "disable", id: rule.id });
    const reweigh = ({ target }) => target.reportValidity() && edit({ action: "put", id: rule.id, rule: { ...keysOf(rule), when: null, weight: target.valueAsNumber } });
    const weighed = rule.presses.length + rule.supports.length > 0 && !rule.disabled;
    const weight = { type: "number", min: 0.001, step: "any", required: true, value: rule.weight, onchange: reweigh };
    return [
      checkbox(h("code", rule.id), !rule.disabled, toggle, { "aria-label": `Use ${rule.id}`, "data-key": `use ${rule.id}` }),
      [h("div", { class: rule.disabled && "off" }, words(rule.words)), h("small", rule.disabled ? "Disabled" : rule.because)],
      [effects(rule), rule.companion && h("small", `with ${words(rule.companion)}`)],
      weighed && h("input", { ...weight, "aria-label": `Weight of ${rule.id}`, "data-key": `weight ${rule.id}` }),
      !rule.disabled && button("Edit", () => ruleForm(keysOf(rule), rule, edit), { "aria-label": `Edit ${rule.id}`, "data-key": `edit ${rule.id}` }),
    ];
  }

  function drawTable() {
    if (app.checked.errors) return fill(listing, h("p.empty", "The table comes back once the errors in the YAML are mended."));
    const wanted = words(search.value.toLowerCase()).split(/\s+/);
    const text = (rule) => words([rule.id, rule.words, rule.because, rule.presses, rule.supports, rule.forbids].join(" ").toLowerCase());
    const found = app.table.rules.filter((rule) => wanted.every((word) => text(rule).includes(word)));
    const inherited = found.filter((rule) => !rule.line);
    const groups = [
      [`In ${app.file}`, found.filter((rule) => rule.line)],
      ["Inherited patterns: the heaviest that matches wins", inherited.filter((rule) => rule.presses.length).sort((a, b) => b.weight - a.weight)],
      ["Inherited votes: they count when dimensions agree", inherited.filter((rule) => !rule.presses.length && rule.supports.length)],
      ["Inherited vetoes", inherited.filter((rule) => !rule.presses.length && !rule.supports.length)],
    ];
    const none = search.value ? "No rule here fits that." : "Nothing yet. Add a rule, or change one below.";
    const group = ([title, rules], at) =>
      (rules.length > 0 || !at) && [h("h2", title), rules.length ? table(["rule", "when", "then", "weight", ""], rules.map(row), { class: "rules" }) : h("p.empty", none)];
    redraw(listing, groups.map(group));
  }

  function draw() {
    const tab = (label, name) => button(label, () => show(name), { "aria-pressed": String(mode === name), "data-key": name });
    const undoable = history.at(-1)?.after === app.text;
    const add = button("Add a rule", () => ruleForm(null, null, edit), { disabled: app.checked.errors > 0, "data-key": "add" });
    const undo = button("Undo", () => setDraft(history.pop().before), { disabled: !undoable, "data-key": "undo" });
    search.dataset.key = "search";
    redraw(tools, h(".switch", { role: "group", "aria-label": "Show the rules as" }, tab("Table", "table"), tab("YAML", "yaml")), add, undo, mode === "table" && search);
    listing.hidden = mode !== "table";
    yaml.node.hidden = mode !== "yaml";
    if (mode === "table") drawTable();
    else yaml.draw();
  }

  return () => {
    draw();
    return review();
  };
}

function keysOf({ id, when, presses, supports, forbids, companion, weight, because, single_signal }) {
  return structuredClone({ id, when, presses, supports, forbids, companion, weight, because, single_signal });
}
