// Conditions in a form: every group must hold, and one condition of each.
import { Several } from "./controls.js";
import { button, h, input, link, replaced, select } from "./dom.js";
import { prose } from "./prose.js";
import { state } from "./state.js";

const NUMBERS = ["for_turns", "at_least", "at_most", "within_turns"];
export const blank = (fact) => ({ fact, values: [] });
export const numberOf = (typed) => (typed === "" || typed == null ? null : Number(typed));

// Numbers are kept as they were typed until the form is applied.
export const finished = (groups) => groups?.map((group) => group.map((test) => ({ ...test, ...Object.fromEntries(NUMBERS.map((key) => [key, numberOf(test[key])])) }))) ?? null;

function condition(test, put) {
  const { facts: declared, behaviours } = state.status.table;
  const facts = { ...declared, delivered: { kind: "delivered", values: behaviours } };
  const fact = facts[test.fact] ?? { values: [] };
  const set = (changes) => put({ ...test, ...changes });
  const number = (label, key, unit, attributes) => h("label.inline", label, input(test[key], (typed) => set({ [key]: typed }), { type: "number", ...attributes }), unit);
  const counted = fact.kind === "delivered" || (fact.kind === "several" && ["said", "builtin.said"].includes(test.fact));
  const ranged = ["integer", "number"].includes(fact.kind) && !test.values.length;
  const plain = fact.kind === "several" ? [["is", "includes"], ["not", "does not include"]] : [["is", "is"], ["not", "is not"]];
  const verbs = [...plain, ...(fact.has_past ? [["was", "was, last turn,"], ["was not", "was not, last turn,"]] : [])];
  const verb = test.was ? (test.negated ? "was not" : "was") : test.negated ? "not" : "is";
  const reword = (chosen) => set({ negated: chosen.endsWith("not"), was: chosen.startsWith("was"), ...(chosen.startsWith("was") && { for_turns: null }) });
  const options = ["delivered", "several"].includes(fact.kind) ? fact.values : [...fact.values, "undetermined"];
  const bounds = counted ? { min: 0 } : { step: "any" };
  return [
    select(Object.keys(facts), test.fact, (chosen) => put(blank(chosen)), { "aria-label": "Fact" }),
    select(verbs, verb, reword, { "aria-label": "Is or is not" }),
    !ranged && h(Several, { label: "Value", chosen: test.values, options, onchange: (values) => set({ values }) }),
    (ranged || counted) && [number("at least", "at_least", "", bounds), number("at most", "at_most", counted && "times", bounds)],
    counted && number("in the last", "within_turns", "turns", { min: 1 }),
    fact.has_past && !test.was && number("for", "for_turns", "turns in a row", { min: 1 }),
  ];
}

// `groups` is null for a condition that no form can show, of which there are only the `words`.
export function conditions(legend, groups, words, onchange, none) {
  if (!groups) return h("fieldset", h("legend", legend), h("p", prose(words)), h("small", "This is nested too deeply for a form. Change it in the YAML."));
  const line = (group, at) => (test, within) => {
    const put = (...tests) => {
      const changed = replaced(group, within, ...tests);
      onchange(replaced(groups, at, ...(changed.length ? [changed] : [])));
    };
    const remove = (event) => (event.target.closest("fieldset").lastChild.focus(), put());
    return h(
      ".condition",
      h("span.joiner", { class: within && "or" }, within ? "or" : at ? "and" : ""),
      h(".choices", condition(test, put)),
      link("or…", () => put(test, blank("conversation")), { "aria-label": "Add an alternative" }),
      link("✕", null, { "aria-label": "Remove the condition", onclick: remove }),
    );
  };
  const more = button("Add a condition", () => onchange([...groups, [blank("evidence")]]));
  return h("fieldset", h("legend", legend), groups.length ? groups.map((group, at) => group.map(line(group, at))) : h("p.quiet", none), more);
}
