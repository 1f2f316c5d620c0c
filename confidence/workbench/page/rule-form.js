// The form for one rule. It only gathers choices: the server writes the YAML, and checks it.
import { blank, conditions, finished, numberOf } from "./conditions.js";
import { field, FormDialog, Several, useForm } from "./controls.js";
import { checkbox, h, input, replaced, select, textarea } from "./dom.js";
import { change } from "./server.js";
import { openForm, state } from "./state.js";

const EFFECTS = {
  presses: ["press for (a pattern)", "A pattern is enough by itself. Where several match, the heaviest wins."],
  supports: ["support (a vote)", "A vote counts only when another dimension votes for the same behaviour."],
  forbids: ["forbid (a veto)", "A veto rules the behaviour out, whatever other rules say."],
};
const WEIGHTS = { presses: 5, supports: 1, forbids: 1 }; // of a new rule
const NEW = { id: "", when: [[blank("progress")]], presses: [], supports: [], forbids: [], companion: null, weight: WEIGHTS.presses, because: "", single_signal: false };

export function editRule(listed) {
  const rule = listed?.form ?? NEW;
  const effects = Object.keys(EFFECTS).filter((effect) => rule[effect].length);
  openForm("rule", rule.id, { listed, rule, effects: listed ? effects : ["presses"] });
}

export function RuleForm() {
  const [{ listed, rule, effects }, setForm] = useForm();
  const { behaviours } = state.status.table;
  const set = (changes, more) => setForm({ rule: { ...rule, ...changes }, ...more });
  const pressing = effects.includes("presses");
  const weighed = effects.some((effect) => effect !== "forbids");

  const line = (effect, at) => {
    const swap = (other) => set({ [effect]: [], [other]: rule[effect], ...(!listed && { weight: WEIGHTS[other] }) }, { effects: replaced(effects, at, other) });
    const free = Object.entries(EFFECTS).filter(([each]) => each === effect || !effects.includes(each));
    const chosen = h(Several, { label: "Behaviour", chosen: rule[effect], options: behaviours, onchange: (names) => set({ [effect]: names }) });
    return [h(".choices", select(free.map(([each, [label]]) => [each, label]), effect, swap, { "aria-label": "Effect" }), chosen), h("small", EFFECTS[effect][1])];
  };
  const details = h(
    ".choices",
    weighed && h("label.inline", "Weight", input(rule.weight, (weight) => set({ weight }), { type: "number", min: 0.001, step: "any", required: true })),
    pressing && h("label.inline", "Companion", select([["", "none"], ...behaviours], rule.companion, (name) => set({ companion: name || null }))),
    pressing && checkbox("It may press on one dimension alone", rule.single_signal, (on) => set({ single_signal: on })),
  );

  function submit(insist) {
    const after = { ...rule, when: finished(rule.when), weight: numberOf(rule.weight) ?? 1, ...(!pressing && { companion: null, single_signal: false }) };
    return change("put_rule", { before: listed?.form, after, insist });
  }
  const inherited = listed && !listed.line;
  const remove = listed?.line && [listed.inherited ? "Go back to the inherited rule" : "Remove from this file", () => change("remove_rule", { id: listed.form.id })];
  const name = input(rule.id, (id) => set({ id }), { required: true, readonly: Boolean(inherited), placeholder: "a-short-name" });
  return h(
    FormDialog,
    { title: listed ? "Change a rule" : "Add a rule", action: "Apply", submit, others: [remove], wide: true },
    field("Name", name, inherited && `It comes from ${listed.file}. Your version replaces it, and that file stays as it is.`),
    conditions("When", rule.when, listed?.words, (when) => set({ when }), "Always."),
    h("fieldset", h("legend", "Then"), effects.map(line), details, pressing && h("small", "A companion is a second behaviour, which says how to go about the first.")),
    field("Because", textarea(rule.because, (because) => set({ because }), { rows: 2 }), "The reason that a decision will give."),
  );
}
