// The parts of an explanation that a turn and a typed state have in common.
import { button, h, select, sentence, table, words } from "./dom.js";
import { prose } from "./prose.js";
import { state } from "./state.js";

export const DIMENSIONS = ["phase", "progress", "evidence", "understanding", "uncertainty", "conversation"];
const BASES = {
  pattern: "steps in on a pattern: one rule that is enough by itself",
  convergence: "steps in on convergence: separate dimensions vote for it",
  steady: "carries on",
  blocked: "carries on: what the rules call for is ruled out",
  uncertain: "carries on: too early to tell",
};
const VERDICTS = { unavailable: "not available in this phase", vetoed: "ruled out", short_of_convergence: "too little calls for it", outranked: "something else comes first" };
const ROLES = { decided: ["good", "✓ decided"], blocked: ["bad", "✕ blocked"], blocks: ["warn", "blocks a rule"] };
const EFFECTS = { presses: "presses for", supports: "votes for", forbids: "forbids" };

export const stepsIn = (basis) => basis === "pattern" || basis === "convergence";
export const outcome = ({ behaviour, companion }) => words(behaviour) + (companion ? `, with ${words(companion)}` : "");
export function arrow(change) {
  if (change.behaviour_changes !== false) return [outcome(change.old), " → ", h("b", outcome(change.new))];
  return [...change.cues.gained.map((cue) => `now hears “${words(cue)}”`), ...change.cues.lost.map((cue) => `no longer hears “${words(cue)}”`)].join(", ");
}
export const step = (title, ...content) => h("section.step", h("h3", title), content);
export const verdict = (explained) => h("p.verdict", h("strong", sentence(outcome(explained))), h("span", BASES[explained.basis]));

// What was delivered last is part of what was delivered, so a change to either replaces both.
export function withFacts(facts, changes) {
  const rivals = "delivered" in changes || "last_behaviour" in changes ? { delivered: "", last_behaviour: "" } : {};
  return Object.fromEntries(Object.entries({ ...facts, ...rivals, ...changes }).filter(([, value]) => value !== "" && value !== "undetermined"));
}

export function decision(explained) {
  return h(
    ".decision",
    { class: stepsIn(explained.basis) && "in" },
    verdict(explained),
    h("p", explained.reason),
    h("p.quiet", explained.guidance),
    explained.say && h("blockquote", { dir: "auto" }, explained.say),
    explained.action !== "continue" && h("p", h("span.badge.warn", `then ${words(explained.action)}`)),
    explained.warnings.map((warning) => h("p.fault", warning)),
  );
}

export function whyNotPicker(explained, asked, onchange) {
  const others = state.status.table.behaviours.filter((name) => name !== explained.behaviour);
  return select([["", "Why not…"], ...others], others.includes(asked) ? asked : "", onchange, { "aria-label": "Why not" });
}

export function whyNot({ why_not: answer }, tryOut) {
  if (!answer?.reasons.length) return null;
  const miss = (rule) => h("li", h("code", rule.id), " needs that ", prose(rule.failed.map((f) => `${f.condition}, but ${f.found}`).join("; and that ")));
  const { facts, text } = answer.smallest_change;
  return h(
    "section.why-not",
    { "aria-label": "Why not" },
    h("h3", `Why not ${words(answer.behaviour)}: ${VERDICTS[answer.verdict] ?? words(answer.verdict)}`),
    answer.reasons.map((reason) => h("p", prose(reason.text))),
    h("p", h("b", prose(text)), " ", facts && button("Try it", () => tryOut(facts))),
    answer.unmatched.length > 0 && h("details", h("summary", "Its rules that did not match"), h("ul", answer.unmatched.map(miss))),
  );
}

export function effects(rule, afterPressing) {
  return Object.entries(EFFECTS)
    .filter(([effect]) => rule[effect].length)
    .map(([effect, said]) => h("span.effect", h("span.badge", { class: effect }, said), " ", rule[effect].map(words).join(", "), effect === "presses" && afterPressing));
}

export function matched({ matched: rules, roles }) {
  const rank = (rule) => [...Object.keys(ROLES), undefined].indexOf(roles[rule.id]);
  const ranked = rules.toSorted((a, b) => rank(a) - rank(b) || b.presses.length - a.presses.length || b.weight - a.weight);
  const role = (rule) => roles[rule.id] && h("span.badge.role", { class: ROLES[roles[rule.id]][0] }, ROLES[roles[rule.id]][1]);
  const item = (rule) => h("li", { "data-rule": rule.id }, role(rule), h("code", rule.id), h("small", " when ", prose(rule.when)), effects(rule, rule.presses.length > 0 && h("small", ` with weight ${rule.weight}`)));
  return step("Rules that matched", ranked.length ? h("ul.plain", ranked.map(item)) : h("p.quiet", "None."));
}

export function convergence(explained, ask) {
  const { pressed_for: pressed, supported } = explained.readiness;
  const voted = [...pressed.filter((each) => each.basis === "convergence"), ...supported];
  const about = h("p.quiet", voted.length ? "A behaviour converges when enough dimensions, usually two, vote for it. Any pattern comes before that." : "No dimension casts a vote.");
  const voters = DIMENSIONS.filter((name) => voted.some((each) => each.dimensions.includes(name)));
  const rows = voted.map((each) => [
    ask(each.behaviour),
    ...voters.map((name) => each.dimensions.includes(name) && h("span.vote", { role: "img", "aria-label": "agrees" }, "●")),
    each.basis ? h("b", { title: "It converges, with this strength" }, `✓ ${each.strength}`) : h("span.quiet", "too few"),
  ]);
  return step("The votes", about, voted.length > 0 && table(["", ...voters, "#strength"], rows, { class: "votes" }));
}

export function vetoes(explained) {
  const items = Object.entries(explained.obstacles).map(([name, reasons]) => h("li", h("b", `✕ ${words(name)} `), prose(reasons.join(" "))));
  return step("Ruled out", items.length ? h("ul.plain", items) : h("p.quiet", "Nothing."));
}
