// The report on a running experiment, as `confidence experiment report` gives it.
import { useState } from "./vendor/hooks.js";
import { button, count, fault, h, percent, select, table, whole, words } from "./dom.js";
import { useAnswer } from "./server.js";
import { keep, state } from "./state.js";

const CHECKS = { ok: ["good", "✓ fine"], warning: ["warn", "! warning"], failed: ["bad", "✕ failed"] };
const FINDINGS = { better: "good", worse: "bad" };
const VERDICTS = { winner: ["good", "✓"], harmful: ["bad", "✕"], control_wins: ["bad", "✕"], unreliable: ["warn", "!"] };
const ROLES = { primary: "primary: it decides the winner", guardrail: "guardrail: it must not get worse" };

function effects({ metrics, arms, verdict, confidence_level: level }) {
  const tone = (finding) => (verdict.status !== "unreliable" && FINDINGS[finding]) || "quiet";
  const row = (metric) => ({ arm, shown, finding }) => [
    [words(metric.name), ROLES[metric.role] && h("small", ROLES[metric.role])],
    arm,
    h("span.badge", { class: tone(finding) }, shown.finding),
    ...["control_mean", "mean", "difference", "interval"].map((key) => shown[key]),
  ];
  const rows = metrics.flatMap((metric) => metric.effects.map(row(metric)));
  const about = `Each arm against ${arms[0].name}. The true difference is in the plausible range, with ${Math.round(level * 100)}% confidence, however often you look.`;
  return rows.length > 0 && [h("h3", "Effects"), h("p.quiet", about), table(["metric", "arm", "finding", "#control", "#this arm", "#difference", "#plausible range"], rows)];
}

function breakdown({ facts, breakdown: parts, metrics }) {
  const row = ({ value, arm, units, shown }) => [value ?? h("span.quiet", "not given"), arm, whole(units), ...["control_mean", "mean", "difference", "interval"].map((key) => shown[key])];
  const picker = h("label.inline", "Break down by", select([["", "nothing"], ...facts], parts?.fact, (fact) => keep({ by: fact || null })));
  return (
    facts.length > 0 && [
      h(".heading", h("h3.gap", `${words(metrics[0].name)}, by a fact `, h("span.badge.warn", "exploratory")), picker),
      parts && [h("p.quiet", parts.caveat), table([parts.fact, "arm", "#units", "#control", "#this arm", "#difference", "#plausible range"], parts.groups.map(row))],
    ]
  );
}

function plots({ plots: drawn, metrics }) {
  const figure = ({ name, role }) =>
    Object.hasOwn(drawn, name) && h("figure", { class: role }, h("figcaption", words(name)), h("img", { src: `data:image/svg+xml;base64,${drawn[name]}`, alt: `The difference in ${name}, with its interval, as the units came in` }));
  return Object.keys(drawn).length > 0 && [h("h3", "As the units came in"), h(".plots", metrics.map(figure))];
}

function report(data, refresh) {
  const { verdict, advice } = data;
  const [tone, sign] = VERDICTS[verdict.status] ?? [];
  const check = ({ title, status, message }) => [title, h("span.badge", { class: CHECKS[status][0] }, CHECKS[status][1]), message];
  const arm = (each) => [[each.name, !each.deliver && h("small", "holdout: given no advice")], each.rules, each.strategy, percent(each.weight), ...["units", "waiting", "analysed"].map((key) => whole(each[key]))];
  const shadow = (each) => h("p", `In the shadow, ${each.arm} would have chosen the same on ${percent(each.agreement)} of ${count(each.turns, "turn")}.`);
  return [
    h(".heading", h("h2", data.experiment), h("small", `as of ${new Date(data.generated_at).toLocaleString("en-GB")}`), button("Refresh", refresh)),
    data.description && h("p.quiet", data.description),
    h(".decision.outcome", { class: tone }, h("p.verdict", h("strong", sign && `${sign} `, verdict.headline)), verdict.detail.split("\n").map((line) => h("p", line))),
    h("section.decision.in", { "aria-label": "Advice" }, h("p.verdict", h("strong", advice.headline)), h("p", advice.why)),
    h("p", h("small", "An arm is one of the versions being compared. A unit is whoever was given an arm at random: a user, or else one conversation.")),
    effects(data),
    breakdown(data),
    plots(data),
    data.checks.length > 0 && [h("h3", "Checks"), table(["check", "result", "detail"], data.checks.map(check))],
    h("h3", "Arms"),
    table(["arm", "rules", "strategy", "#share of traffic", "#units", "#outcome awaited", "#analysed"], data.arms.map(arm)),
    data.shadows.map(shadow),
  ];
}

export function Experiments() {
  const [round, setRound] = useState(0);
  const { experiment } = state.status;
  const { data, error, busy } = useAnswer("report", experiment && { by: state.kept.by }, round);
  const refresh = () => setRound(round + 1);
  const how = h("pre", "confidence workbench --experiment experiment.yaml --db confidence.db");
  if (!experiment) return h(".report", h("h2", "No experiment is open"), h("p", "To see the report on one, name its file and the store that it runs in:"), how);
  if (error) return h(".report", h("h2", "There is no report yet"), fault(error), button("Try again", () => (keep({ by: null }), refresh())));
  return h(".report", { "aria-busy": busy }, data ? report(data, refresh) : h("p.quiet", "Working out the report…"));
}
