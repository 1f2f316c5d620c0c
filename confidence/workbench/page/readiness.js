// The parts of an explanation that a turn and a typed state have in common.
import { app } from "./app.js";
import { h, select, sentence, table, words } from "./dom.js";

export const DIMENSIONS = ["phase", "progress", "evidence", "understanding", "uncertainty", "conversation"];
const BASES = {
  pattern: "steps in on a pattern",
  convergence: "steps in on convergence",
  steady: "carries on",
  blocked: "carries on: all else is ruled out",
  uncertain: "carries on: too early to tell",
};
export const stepsIn = (basis) => basis === "pattern" || basis === "convergence";
export const outcome = ({ behaviour, companion }) => words(behaviour) + (companion ? `, with ${words(companion)}` : "");
export const step = (title, ...content) => h("section.step", h("h3", title), content);

export function decision(explained) {
  return h(
    ".decision",
    { class: stepsIn(explained.basis) && "in" },
    h("p.verdict", h("strong", sentence(outcome(explained))), h("span", BASES[explained.basis])),
    h("p", explained.reason),
    h("p.quiet", explained.guidance),
    explained.say && h("blockquote", { dir: "auto" }, explained.say),
    explained.warnings.map((warning) => h("p.fault", warning)),
  );
}

export function whyNotPicker(explained, onchange) {
  const others = app.table.behaviours.filter((name) => name !== explained.behaviour);
  const asked = explained.why_not?.behaviour;
  const options = [["", "Why not…"], ...others];
  return select(options, others.includes(asked) ? asked : "", onchange, { "aria-label": "Why not", "data-key": "why-not" });
}

export function whyNot({ why_not: answer }) {
  if (!answer?.reasons.length) return null;
  const miss = (rule) => h("li", h("code", rule.id), " needs that ", rule.failed.map((f) => `${f.condition}, but ${f.found}`).join("; and that "));
  return h(
    "section.why-not",
    { "aria-label": "Why not" },
    h("h3", `Why not ${words(answer.behaviour)}: ${words(answer.verdict)}`),
    answer.reasons.map((reason) => h("p", reason.text)),
    h("p", h("b", answer.smallest_change.text)),
    answer.unmatched.length > 0 && h("details", h("summary", "Its rules that did not match"), h("ul", answer.unmatched.map(miss))),
  );
}

export function effects(rule) {
  return ["presses", "supports", "forbids"]
    .filter((effect) => rule[effect].length)
    .map((effect) => h("span.effect", h("span.badge", { class: effect }, effect), " ", rule[effect].map(words).join(", ")));
}

export function matched(explained) {
  const ranked = explained.matched.toSorted((a, b) => b.presses.length - a.presses.length || b.weight - a.weight);
  const item = (rule) => h("li", h("code", rule.id), h("small", ` ${words(rule.when)}`), effects(rule));
  return step("Rules that matched", ranked.length ? h("ul.plain", ranked.map(item)) : h("p.quiet", "None."));
}

export function convergence(explained, ask) {
  const { pressed_for: pressed, supported } = explained.readiness;
  const voted = [...pressed.filter((each) => each.basis === "convergence"), ...supported];
  if (!voted.length) return step("Where dimensions converge", h("p.quiet", "No dimension casts a vote."));
  const voters = DIMENSIONS.filter((name) => voted.some((each) => each.dimensions.includes(name)));
  const rows = voted.map((each) => [
    ask(each.behaviour),
    ...voters.map((name) => each.dimensions.includes(name) && h("span.vote", { role: "img", "aria-label": "agrees" }, "●")),
    each.basis ? h("b", { title: "It converges, with this strength" }, `✓ ${each.strength}`) : h("span.quiet", "short"),
  ]);
  return step("Where dimensions converge", table(["", ...voters, "#strength"], rows, { class: "votes" }));
}

export function vetoes(explained) {
  const items = Object.entries(explained.obstacles).map(([name, reasons]) => h("li", h("b", `✕ ${words(name)} `), reasons.join(" ")));
  return step("Ruled out", items.length ? h("ul.plain", items) : h("p.quiet", "Nothing."));
}
