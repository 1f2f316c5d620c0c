// The report on a running experiment, as `confidence experiment report` gives it.
import { app, call, coalesced } from "./app.js";
import { button, count, fill, h, percent, redraw, sentence, table } from "./dom.js";

const STATUSES = { ok: ["good", "✓ fine"], warning: ["warn", "! warning"], failed: ["bad", "✕ failed"] };
const FINDINGS = { better: "good", worse: "bad" };
const whole = (number) => number.toLocaleString("en-GB");

function effects({ metrics, arms, confidence_level: level }) {
  const row = (metric) => ({ arm, shown, finding }) => [
    [metric.name, metric.role !== "other" && h("small", metric.role)],
    arm,
    ...["control_mean", "mean", "difference", "interval"].map((key) => shown[key]),
    h("span.badge", { class: FINDINGS[finding] ?? "quiet" }, shown.finding),
  ];
  const rows = metrics.flatMap((metric) => metric.effects.map(row(metric)));
  const about = `Each arm against ${arms[0].name}. The ${Math.round(level * 100)}% intervals hold however often you look.`;
  return rows.length > 0 && [h("h3", "Effects"), h("p.quiet", about), table(["metric", "arm", "#control", "#this arm", "#difference", "#interval", "finding"], rows)];
}

function plots({ plots: drawn, metrics }) {
  const figure = ({ name, role }) =>
    Object.hasOwn(drawn, name) && h("figure", { class: role }, h("figcaption", name), h("img", { src: `data:image/svg+xml;base64,${drawn[name]}`, alt: `The difference in ${name}, with its interval, as the units came in` }));
  return Object.keys(drawn).length > 0 && [h("h3", "As the units came in"), h(".plots", metrics.map(figure))];
}

function report(data, refresh) {
  const check = ({ title, status, message }) => [title, h("span.badge", { class: STATUSES[status][0] }, STATUSES[status][1]), message];
  const arm = (each) => [[each.name, !each.deliver && h("small", "holdout")], each.rules, each.strategy, percent(each.weight), ...["units", "waiting", "analysed"].map((key) => whole(each[key]))];
  const shadow = (each) => h("p", `In the shadow, ${each.arm} would have chosen the same on ${percent(each.agreement)} of ${count(each.turns, "turn")}.`);
  return [
    h(".heading", h("h2", data.experiment), h("small", `as of ${new Date(data.generated_at).toLocaleString("en-GB")}`), button("Refresh", refresh, { "data-key": "refresh" })),
    data.description && h("p.quiet", data.description),
    h(".decision.in", h("p.verdict", h("strong", data.verdict.headline)), data.verdict.detail.split("\n").map((line) => h("p", line))),
    effects(data),
    plots(data),
    data.checks.length > 0 && [h("h3", "Checks"), table(["check", "result", "detail"], data.checks.map(check))],
    h("h3", "Arms"),
    table(["arm", "rules", "strategy", "#weight", "#units", "#waiting", "#analysed"], data.arms.map(arm)),
    data.shadows.map(shadow),
  ];
}

export function experimentsView(root) {
  const sheet = h(".report");
  fill(root, sheet);
  const refresh = coalesced(async () => {
    if (!app.experiment) {
      const how = h("pre", "confidence workbench --experiment experiment.yaml --db confidence.db");
      return fill(sheet, h("h2", "No experiment is open"), h("p", "To see the report on one, name its file and the store that it runs in:"), how);
    }
    if (!sheet.children.length) fill(sheet, h("p.quiet", "Working out the report…"));
    try {
      redraw(sheet, report(await call("report"), refresh));
    } catch (error) {
      fill(sheet, h("h2", "There is no report yet"), h("p.fault", sentence(error.message)), button("Try again", refresh));
    }
  });
  return refresh;
}
