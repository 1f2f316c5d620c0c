// The rule file as tables or as YAML, beside what saving it would do.
import { useState } from "./vendor/hooks.js";
import { numberOf } from "./conditions.js";
import { NumberBox, Switch } from "./controls.js";
import { editEntry, entries, SECTIONS } from "./declarations.js";
import { button, h, input, keyed, sentence, table, words } from "./dom.js";
import { Editor } from "./editor.js";
import { prose } from "./prose.js";
import { effects } from "./readiness.js";
import { Review } from "./review.js";
import { editRule } from "./rule-form.js";
import { change, useAnswer } from "./server.js";
import { keep, state } from "./state.js";

const TABS = [["rules", "Rules"], ...Object.keys(SECTIONS).map((name) => [name, sentence(name)]), ["yaml", "YAML"]];

function row(listed) {
  const { form: rule, disabled, inherited, line } = listed;
  const { id } = rule;
  const present = () => state.status.table.rules.find((each) => each.form.id === id)?.form ?? rule;
  const reweigh = (typed) => change("put_rule", () => ({ before: present(), after: { ...present(), weight: numberOf(typed) ?? present().weight } }));
  const weighed = rule.presses.length + rule.supports.length > 0 && !disabled;
  return keyed(id, [
    h(Switch, { label: h("code", id), on: !disabled, commit: (on) => change("switch_rule", { id, on }), "aria-label": `Use ${id}` }),
    [h("div", { class: disabled && "off" }, prose(listed.words)), h("small", disabled ? "Disabled" : rule.because)],
    [effects(rule), rule.companion && h("small", `with ${words(rule.companion)}`)],
    weighed && h("span.weight", h(NumberBox, { value: rule.weight, min: 0.001, commit: reweigh, "aria-label": `Weight of ${id}` })),
    !disabled && [button("Edit", () => editRule(listed), { "aria-label": `Edit ${id}` }), inherited && line && h("small", "changed")],
  ]);
}

function ruleTables(search) {
  const wanted = words(search.toLowerCase()).split(/\s+/);
  const text = ({ form, words: when }) => words([form.id, when, form.because, form.presses, form.supports, form.forbids].join(" ").toLowerCase());
  const found = state.status.table.rules.filter((rule) => wanted.every((word) => text(rule).includes(word)));
  const kindOf = ({ inherited }) => (!inherited ? "own" : ["presses", "supports", "forbids"].find((effect) => inherited[effect].length));
  const { own = [], presses = [], supports = [], forbids = [] } = Object.groupBy(found, kindOf);
  const groups = [
    ["Your own rules", own],
    ["Inherited patterns: each is enough by itself, and the heaviest that matches wins", presses.sort((a, b) => b.inherited.weight - a.inherited.weight)],
    ["Inherited votes: they count when two dimensions agree, which is called convergence", supports],
    ["Inherited vetoes: each rules behaviours out", forbids],
  ];
  const none = search ? "No rule here fits that." : "None yet. Add a rule, or change one below.";
  return groups.map(([title, rules], at) => (rules.length > 0 || !at) && [h("h2", title), rules.length ? table(["rule", "when", "then", "weight", ""], rules.map(row), { class: "rules" }) : h("p.empty", none)]);
}

export function Rules() {
  const { status, kept } = state;
  const [goTo, setGoTo] = useState(null);
  const checked = useAnswer("problems", {}, status.text, status.revision);
  const tab = !status.table ? "yaml" : (kept.tab ?? "rules");
  const show = (name) => (setGoTo(null), keep({ tab: name }));
  const blank = status.table?.sections[tab]?.new;
  const add = tab === "rules" ? button("Add a rule", () => editRule(null)) : blank && button(`Add a ${SECTIONS[tab].noun}`, () => editEntry(tab, blank));
  const tables = () => (status.errors ? h("p.empty", "The tables come back once the errors in the YAML are mended.") : tab === "rules" ? ruleTables(kept.search ?? "") : entries(tab));
  if (!status.table && kept.tab !== "yaml") keep({ tab: "yaml" }); // so that it stays once the last error is mended
  return [
    h(
      ".tools",
      h(".switch", { role: "group", "aria-label": "Part of the file" }, TABS.map(([name, label]) => button(label, () => show(name), { "aria-pressed": tab === name }))),
      !status.errors && add,
      button("Undo", () => change("undo"), { "aria-disabled": !status.can_undo }),
      tab === "rules" && input(kept.search, (search) => keep({ search }), { type: "search", placeholder: "Find a rule", "aria-label": "Find a rule" }),
      button("Skip to the review", () => document.querySelector(".review").focus(), { class: "skip" }),
    ),
    h(
      ".split",
      h(".work", tab === "yaml" ? h(Editor, { problems: checked.data?.problems ?? [], goTo }) : h(".listing", tables())),
      h("aside.panel.review", { "aria-label": "Before saving", tabindex: -1 }, h(Review, { checked, goTo: (line) => (keep({ tab: "yaml" }), setGoTo({ line })) })),
    ),
  ];
}
