// Builds the page from nodes. A string only ever becomes a text node, so no one's text can be markup.

export function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name || "div");
  node.classList.add(...classes);
  if (attributes?.constructor !== Object) children.unshift(attributes);
  else {
    for (const [key, value] of Object.entries(attributes)) {
      if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
      else if (key === "class") node.classList.add(...[value].flat().filter(Boolean));
      else if (value !== false && value != null) node.setAttribute(key, value === true ? "" : value);
    }
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  const all = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) all.append(child);
  node.replaceChildren(all);
  return node;
}

// Redraws, and gives the focus back to the control with the same `data-key`.
export function redraw(node, ...children) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(node, children);
  if (key) node.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
}

export const words = (name) => String(name).replaceAll("_", " ");
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const count = (n, noun) => `${n.toLocaleString("en-GB")} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(share * 100).toFixed(1)}%`);
export const clip = (text, most) => (text.length > most ? `${text.slice(0, most - 1).trimEnd()}…` : text);

export const button = (label, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, label);

let ids = 0;
export function field(label, control, hint) {
  control.id ||= `field-${++ids}`;
  return h(".field", h("label", { for: control.id }, label), control, hint && h("small", hint));
}

// Each option is a name, or a value with its label.
export function select(options, chosen, onchange, attributes = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, words(option)]));
  const node = h("select", attributes, pairs.map(([value, label]) => h("option", { value }, label)));
  node.value = chosen ?? "";
  node.addEventListener("change", () => onchange?.(node.value));
  return node;
}

export function checkbox(label, checked, onchange, attributes = {}) {
  const input = h("input", { type: "checkbox", checked, onchange: () => onchange?.(input.checked), ...attributes });
  return h("label.tick", input, h("span", label));
}

export function bar(share) {
  const filled = h("i");
  filled.style.width = `${Math.round(share * 100)}%`;
  return h("span.bar", { "aria-hidden": "true" }, filled);
}

// A heading that starts with # is over numbers. The first cell of each row names it.
export function table(headings, rows, attributes = {}) {
  const numeric = headings.map((heading) => String(heading).startsWith("#") && "number");
  const head = headings.map((text, at) => h("th", { scope: "col", class: numeric[at] }, numeric[at] ? text.slice(1) : text));
  const cell = (content, at) => (at ? h("td", { class: numeric[at] }, content) : h("th", { scope: "row" }, content));
  const body = rows.map((cells) => h("tr", cells.map(cell)));
  return h(".scroll", h("table", attributes, h("thead", h("tr", head)), h("tbody", body)));
}

export function notify(message, tone = "plain") {
  const notice = document.getElementById("notice");
  const lines = [message].flat();
  const shown = h(".notice", { class: tone }, h("div", lines.map((line) => h("p", line))), button("Dismiss", () => shown.remove()));
  fill(notice, lines.length > 0 && shown);
  if (tone === "good") setTimeout(() => shown.remove(), 8000);
}

// `submit` may throw, and its message is then shown in the dialog, with all that was typed still there.
export function dialog(title, content, action, submit, ...more) {
  const fault = h("p.fault", { role: "alert" });
  const go = action && h("button.primary", action);
  const onsubmit = async (event) => {
    event.preventDefault();
    if (go.getAttribute("aria-disabled")) return;
    go.setAttribute("aria-disabled", "true");
    try {
      await submit();
      node.close();
    } catch (error) {
      fill(fault, error.brief ?? error.message);
    } finally {
      go.removeAttribute("aria-disabled");
    }
  };
  const buttons = h(".buttons", more, button("Cancel", () => node.close()), go);
  const node = h("dialog", { "aria-label": title, onclose: () => node.remove() }, h("form", { onsubmit }, h("h2", title), content, fault, buttons));
  document.body.append(node);
  node.showModal();
  return node;
}
