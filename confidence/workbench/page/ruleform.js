// The form for one rule. It only gathers choices: the server writes the YAML, and checks it.
import { app } from "./app.js";
import { button, checkbox, dialog, field, h, redraw, select, words } from "./dom.js";

const EFFECTS = [
  ["presses", "press for (a pattern)"],
  ["supports", "support (a vote)"],
  ["forbids", "forbid (a veto)"],
];

// A drop-down that adds to a list, beside what is in the list so far.
function several(label, key, chosen, options, changed) {
  const add = (value) => changed([...chosen, value]);
  const chip = (value) => button(`${words(value)} ✕`, () => changed(chosen.filter((each) => each !== value)), { class: "chip", "aria-label": `Remove ${words(value)}`, "data-key": `${key} ${value}` });
  const rest = options.filter((option) => !chosen.includes(option));
  return h("span.several", chosen.map(chip), select([["", chosen.length ? "add…" : "choose…"], ...rest], "", add, { "aria-label": label, "data-key": key }));
}

function number(label, owner, key, least) {
  const oninput = ({ target }) => (owner[key] = target.value === "" ? null : target.valueAsNumber);
  return h("label.inline", label, h("input", { type: "number", min: least, step: least === null ? "any" : 1, value: owner[key], oninput }));
}

function condition(test, key, draw, replace) {
  const facts = { ...app.table.facts, delivered: { values: app.table.behaviours } };
  const fact = facts[test.fact];
  const set = (changes) => draw(Object.assign(test, changes));
  const verbs = [["is", "is"], ["not", "is not"], ...(fact.has_past ? [["was", "was, last turn,"], ["was not", "was not, last turn,"]] : [])];
  const verb = test.was ? (test.negated ? "was not" : "was") : test.negated ? "not" : "is";
  const reword = (chosen) => set({ negated: chosen.endsWith("not"), was: chosen.startsWith("was"), for_turns: null });
  const counted = test.fact === "delivered" || (fact.kind === "several" && test.fact.endsWith("said"));
  const ranged = ["integer", "number"].includes(fact.kind) && !test.values.length;
  return [
    select(Object.keys(facts), test.fact, (chosen) => replace({ fact: chosen, values: [] }), { "aria-label": "Fact", "data-key": `${key} fact` }),
    select(verbs, verb, reword, { "aria-label": "Is or is not", "data-key": `${key} verb` }),
    !ranged && several("Value", `${key} value`, test.values, counted || fact.kind === "several" ? fact.values : [...fact.values, "undetermined"], (values) => set({ values })),
    (ranged || counted) && [number("at least", test, "at_least", counted ? 0 : null), number("at most", test, "at_most", counted ? 0 : null)],
    counted && number("within turns", test, "within_turns", 1),
    fact.has_past && !test.was && number("for turns", test, "for_turns", 1),
  ];
}

export function ruleForm(given, listed, edit) {
  const blank = (fact) => ({ fact, values: [] });
  const rule = given ?? { id: "", when: [[blank("progress")]], presses: [], supports: [], forbids: [], companion: null, weight: 5, because: "", single_signal: false };
  const effects = EFFECTS.map(([effect]) => effect).filter((effect) => rule[effect].length);
  if (!effects.length) effects.push("presses");
  const [when, then] = [h("fieldset"), h("fieldset")];
  const weight = h("input", { type: "number", min: 0.001, step: "any", required: true, value: rule.weight });

  function drawWhen() {
    if (!rule.when) return redraw(when, h("legend", "When"), h("p", listed.words), h("small", "This is nested too deeply for a form. Change it in the YAML."));
    const line = (group, at) => (test, within) => {
      const remove = () => drawWhen(group.splice(within, 1), group.length || rule.when.splice(at, 1));
      return h(
        ".condition",
        h("span.joiner", { class: within && "or" }, within ? "or" : at ? "and" : ""),
        h(".choices", condition(test, `${at}.${within}`, drawWhen, (other) => drawWhen((group[within] = other)))),
        button("or…", () => drawWhen(group.push(blank("conversation"))), { class: "link", "aria-label": "Add an alternative", "data-key": `${at}.${within} or` }),
        button("✕", remove, { class: "link", "aria-label": "Remove the condition" }),
      );
    };
    const more = button("Add a condition", () => drawWhen(rule.when.push([blank("evidence")])), { "data-key": "more" });
    redraw(when, h("legend", "When"), rule.when.length ? rule.when.map((group, at) => group.map(line(group, at))) : h("p", "Always."), more);
  }

  function drawThen() {
    const line = (effect, at) => {
      const change = (other) => {
        [rule[other], rule[effect], effects[at]] = [rule[effect], [], other];
        if (!given) weight.value = other === "presses" ? 5 : 1;
        drawThen();
      };
      const free = EFFECTS.filter(([each]) => each === effect || !effects.includes(each));
      const kind = select(free, effect, change, { "aria-label": "Effect", "data-key": `effect ${at}` });
      return h(".choices", kind, several("Behaviour", `behaviours ${at}`, rule[effect], app.table.behaviours, (names) => drawThen((rule[effect] = names))));
    };
    const companion = select([["", "none"], ...app.table.behaviours], rule.companion, (name) => (rule.companion = name || null));
    const alone = checkbox("It may press on one dimension alone", rule.single_signal, (on) => (rule.single_signal = on));
    weight.disabled = effects.every((effect) => effect === "forbids");
    const details = h(".choices", h("label.inline", "Weight", weight), effects.includes("presses") && [h("label.inline", "Companion", companion), alone]);
    redraw(then, h("legend", "Then"), effects.map(line), details);
  }

  drawWhen();
  drawThen();
  const name = h("input", { value: rule.id, required: true, readonly: Boolean(listed && !listed.line), placeholder: "a-short-name" });
  const because = h("input", { value: rule.because });
  const hint = listed && !listed.line && `It comes from ${listed.file}. Your version replaces it, and that file stays as it is.`;
  const remove = listed?.line && button("Remove from this file", () => edit({ action: "remove", id: listed.id }).finally(() => shown.close()), { class: "apart" });
  const content = [field("Name", name, hint), when, then, field("Because", because, "The reason that a decision will give.")];
  const shown = dialog(given ? "Change a rule" : "Add a rule", content, "Apply", () => {
    const pressing = effects.includes("presses");
    const typed = { id: name.value, weight: weight.disabled ? 1 : weight.valueAsNumber, because: given?.because.replaceAll("\n", "") === because.value ? given.because : because.value };
    return edit({ action: "put", id: listed?.id, rule: { ...rule, ...typed, companion: pressing ? rule.companion : null, single_signal: pressing && rule.single_signal } });
  }, remove);
  shown.classList.add("wide");
}
