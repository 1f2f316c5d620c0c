// What saving the draft would do.
import { bar, clip, count, fault, firstFew, h, link, percent, whole, words } from "./dom.js";
import { deleteCase, makeItPass, turnsTried } from "./marking.js";
import { prose } from "./prose.js";
import { arrow } from "./readiness.js";
import { useAnswer } from "./server.js";
import { showState, showTurn, state } from "./state.js";

const part = (title, summary, ...content) => h("section.part", { "aria-label": title }, h("h3", title, h("span", summary)), content);

function problems({ errors, warnings, problems: all }, goTo) {
  const item = (problem) =>
    h(
      "li",
      h("span.badge", { class: problem.severity === "error" ? "bad" : "warn" }, problem.severity),
      " ",
      problem.here ? link(`line ${problem.line}`, () => goTo(problem.line || 1)) : `${problem.file}, line ${problem.line}`,
      ` ${problem.message}. `,
      h("small", !problem.help.includes("`confidence ") && problem.help), // a command is no help here
      problem.example && link("See an example", () => showState(problem.example)),
    );
  const summary = [errors && count(errors, "error"), warnings && count(warnings, "warning")].filter(Boolean).join(", ");
  return part("Problems", summary || "✓ none", firstFew(all.map(item)));
}

function suite(title, { problems: faults, cases }, own) {
  const remove = (each) => own && link("Delete", () => deleteCase(each), { "aria-label": `Delete ${each.name}` });
  const unusable = (each) => h("li", each.case?.name ?? `${each.file}, line ${each.line}`, `: ${each.message}. `, each.case && remove(each.case));
  if (faults.length) return part(title, "✕ cannot be run", firstFew(faults.map(unusable)));
  if (!cases.length) return part(title, "none yet", h("small", "Choose a turn of a conversation, and then “This should have been…”."));
  const { failing = [], mended = [], passing = [] } = Object.groupBy(cases, (each) => (!each.passed ? "failing" : each.passed_before === false ? "mended" : "passing"));
  const failure = (each) =>
    h(
      "li",
      h("span.badge.bad", each.passed_before ? "✕ now fails" : "✕ fails"),
      " ",
      prose(each.failures[0].message),
      h("details", h("summary", "Why"), h("small", prose(each.failures[0].help || each.failures[0].source))),
      own && h(".tools", makeItPass(each), remove(each)),
    );
  const success = (each) => h("li", h("span.badge.good", each.passed_before === false ? "✓ now passes" : "✓ passes"), " ", each.name, " ", remove(each));
  const summary = failing.length ? `✕ ${failing.length} of ${cases.length} fail` : `✓ ${cases.length} of ${cases.length} pass`;
  const rest = passing.length > 0 && h("details", h("summary", "Those that pass"), h("ul.plain", passing.map(success)));
  return part(title, summary, firstFew([...failing.map(failure), ...mended.map(success)]), rest);
}

function states({ changes, changed, counted, sampled, assessment_changes: reassessed }) {
  const item = (change) => h("li", arrow(change), ` ${percent(change.states / counted)} `, link("example", () => showState(change.example)));
  return part(
    "States that change",
    changed ? `${percent(changed / counted)}${sampled ? ", by a sample" : ""}` : "none",
    changed > 0 && h("small", "A state is one combination of facts, whether or not it ever comes up."),
    firstFew(changes.map(item)),
    reassessed && h("small", "The way that conversations are read has changed too. Only the turns can show the effect of that."),
  );
}

function turns(tried) {
  const item = (change) => h("li", link(`${clip(change.conversation_id, 24)}, turn ${change.turn}`, () => showTurn(change.handle, change.turn)), " ", arrow(change), h("small", { dir: "auto" }, clip(change.text, 90)));
  return part("Turns that change", whole(tried.changed), h("small", `Of ${turnsTried(tried)}.`), firstFew(tried.changes.map(item)));
}

function shares({ shares: byName, sampled }) {
  const all = Object.entries(byName);
  const rows = all.map(([name, share]) => [h("span", words(name)), bar(share / all[0][1]), h("small", percent(share))]);
  return all.length > 0 && h("details.part", h("summary", `Each behaviour's share of the states${sampled ? ", by a sample" : ""}`), h(".scores", rows));
}

export function Review({ checked, goTo }) {
  const { errors, revision, saved_stamp: saved, cases_stamp: cases, open } = state.status;
  const suites = useAnswer("suites", !errors && {}, revision, saved, cases);
  const effects = useAnswer("effects", !errors && { handle: state.kept.handle }, revision, saved, open.version);
  const section = ({ data, error, busy }, show) => h("div", { "aria-busy": busy }, fault(error), data !== undefined && show(data));
  const compared = (data) => (data ? [turns(data.turns), states(data.difference ?? { changes: [] })] : h("p.quiet", "The saved file has errors, so there is nothing to compare with."));
  return [
    h(".heading", h("h2", "Before saving")),
    section(checked, (data) => problems(data, goTo)),
    section(suites, ({ own }) => suite("Your cases", own, true)),
    section(effects, compared),
    effects.busy && !errors && effects.data === undefined && h("p.part.quiet", "Trying the draft on the open conversations…"),
    suites.data?.pack && suite("The pack's cases", suites.data.pack, false),
    checked.data && shares(checked.data),
  ];
}
