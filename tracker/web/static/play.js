// Playing a turn: one screen at a time, from what to do, through at whom, to sending it.
import { alertPlayer, sendInPlaceOfQuestion } from "./ask.js";
import { ignoreTaps, noteChange, send, showNotice } from "./send.js";

const byId = (id) => document.getElementById(id);
const panel = byId("play");
const home = byId("home");
const fetched = byId("fetched");
const orders = byId("orders");
const all = (root, selector) => [...root.querySelectorAll(selector)];
// The screens that lead to the one on show. Back drops the last.
let path = ["home"];
// Which menu for out of turn is open, if any: its name, and the id that it was fetched by.
let opened;
let call, shown, shownOrders;

function screenOf(name) {
  if (name === "line") return byId("line");
  const root = opened && name !== "home" ? fetched : home;
  return all(root, "[data-screen]").find((screen) => screen.dataset.screen === name);
}

// Show what has been picked, and only the choices that go with it.
function showPicks(form) {
  const picked = all(form, "[data-label]").filter((input) => input.checked);
  const manner = form.elements.manner ? form.elements.manner.value : "1";
  const marked = (mark) => picked.filter((input) => mark in input.dataset);
  const isInBlast = (input) => picked.some((other) => other.dataset.zone === input.dataset.zone);
  const spared = all(form, "[data-zone]:not(:checked)").filter(isInBlast);
  const groups = { sheltered: marked("sheltered"), friend: marked("friend"), spared };
  const holds = { aim: manner === "aim", burst: Number(manner) > 1 };
  for (const name of Object.keys(groups)) holds[name] = groups[name].length > 0;
  holds.wasted = holds.sheltered && !(form.elements.flank && form.elements.flank.checked);
  const namesOf = (inputs) => inputs.map((input) => input.dataset.label).join(", ");
  for (const line of all(form, "[data-names]")) line.textContent = namesOf(groups[line.dataset.names]);
  for (const part of all(form, "[data-if]")) part.hidden = !holds[part.dataset.if];
  for (const line of all(form, ".picked")) line.textContent = namesOf(picked);
  for (const next of all(form, "[data-needs-target]")) next.disabled = !picked.length;
  for (const cost of all(form, "[data-usual-cost]")) cost.textContent = (picked[0] && picked[0].dataset.cost) || cost.dataset.usualCost;
}

function show() {
  while (path.length > 1 && !screenOf(path[path.length - 1])) path.pop();
  if (!path.includes("what")) opened = undefined;
  // A question has the panel to itself.
  const current = home.firstElementChild && screenOf(path[path.length - 1]);
  for (const screen of all(panel, "[data-screen]")) screen.hidden = screen !== current;
  document.body.classList.toggle("choosing", Boolean(current && opened));
  const form = current && current.closest("[data-offer]");
  if (form) showPicks(form);
}

function go(newPath, isByTap) {
  path = newPath;
  noteChange(isByTap);
  show();
}

// Put in new HTML, and keep what the player has picked. If a target has gone, go back to where it was picked.
function refill(root, html) {
  const keyOf = (input) => [input.form.dataset.offer, input.name, input.type === "number" ? "" : input.value].join("\n");
  const inUse = (input) => path.includes(input.form.dataset.offer);
  const old = new Map(all(root, "input").filter(inUse).map((input) => [keyOf(input), input]));
  const scrolled = all(root, "[data-screen]:not([hidden]) .body").map((body) => body.scrollTop);
  root.innerHTML = html;
  for (const input of all(root, "input").filter(inUse)) {
    const before = old.get(keyOf(input));
    input.checked = Boolean(before && before.checked) || input.disabled;
    if (before) input.value = before.value;
    old.delete(keyOf(input));
  }
  const lost = [...old.values()].find((input) => input.checked);
  if (lost) path = path.slice(0, path.indexOf(lost.form.dataset.offer));
  show();
  for (const body of all(root, "[data-screen]:not([hidden]) .body")) body.scrollTop = scrolled[0] || 0;
  noteChange();
}

async function fetchMenu(button, isNew) {
  const wanted = { name: button.dataset.name, id: button.dataset.fetch };
  let reply, text;
  try {
    reply = await fetch(`menu?id=${wanted.id}&lang=${document.documentElement.lang}`);
    text = await reply.text();
  } catch (error) {
    text = byId("refusal").dataset.lost;
  }
  if (!reply || !reply.ok) {
    if (isNew) showNotice(text, true);
  } else if (isNew && button.isConnected) {
    opened = wanted;
    path = ["home", "what"];
    refill(fetched, text);
  } else if (opened && opened.name === wanted.name) {
    refill(fetched, text);
  }
}

export function showPlay(html) {
  if (html === shown) return;
  shown = html;
  refill(home, html);
  const calling = home.querySelector("[data-call]");
  document.body.classList.toggle("called", Boolean(calling));
  if (!html) return;
  const oldCall = call;
  call = calling ? calling.dataset.call : undefined;
  if (call !== oldCall) {
    if (!path.includes("line")) go(["home"]);
    if (calling) {
      alertPlayer(screenOf("home"));
      ignoreTaps(400);
    }
  }
  const button = opened && all(home, "[data-fetch]").find((other) => other.dataset.name === opened.name);
  if (button) fetchMenu(button, false);
  else if (opened) go(["home"]);
}

function deedOf(form) {
  const value = (name) => (form.elements[name] && form.elements[name].value) || undefined;
  const isAimed = value("manner") === "aim";
  const flank = form.elements.flank;
  return {
    menu: form.closest("[data-menu]").dataset.menu,
    offer: form.dataset.offer,
    targets: all(form, "[name=targets]:checked").map((input) => input.value),
    zone: all(form, "[name=zone]:checked").map((input) => input.value)[0] || undefined,
    strikes: Number(value("manner")) || 1,
    aim: isAimed ? value("aim") : undefined,
    flank: Boolean(flank && flank.checked && !flank.closest("[data-if]").hidden),
    taking: value("taking"),
    amount: Number(value("amount")) || 1,
  };
}

async function submit(event) {
  event.preventDefault();
  const form = event.target;
  const isLine = form.id === "line";
  const isTaken = await (isLine ? send("line", { text: form.elements.text.value }) : sendInPlaceOfQuestion("deed", deedOf(form)));
  if (!isTaken) return;
  form.reset();
  go(["home"]);
}

function tap(event) {
  const input = event.target;
  if (input.type === "radio" && "label" in input.dataset) {
    // Arrow keys move through the list, and only a tap or the space bar picks.
    if (!isMovingByKey) go([...path, input.closest("[data-next]").dataset.next], true);
    return;
  }
  if (input.name === "targets" && input.checked) {
    // An area lies in one zone.
    const isApart = (box) => box !== input && !(box.dataset.zone && box.dataset.zone === input.dataset.zone);
    for (const box of all(input.form, "[name=targets]:enabled").filter(isApart)) box.checked = false;
  }
  const button = event.target.closest("button");
  if (!button) return;
  const data = button.dataset;
  if ("back" in data) go(path.slice(0, -1), true);
  else if (data.open) go([...path, data.open], true);
  else if (data.fetch) fetchMenu(button, true);
  else if (data.yes) send("answer", { question: data.yes, answer: "yes" });
  else if (data.answer) send("answer", { question: data.question, answer: data.answer });
  else if (data.crowd) {
    const crowd = JSON.parse(data.crowd);
    for (const box of all(button.form, "[name=targets]")) box.checked = crowd.includes(box.value);
    showPicks(button.form);
  }
  if (data.open === "line") byId("line").elements.text.focus();
}

export function showOrders(html) {
  shownOrders = html;
  orders.innerHTML = html;
}

async function sendOrders() {
  const { dodges, tracker_rolls } = orders.elements;
  const isTaken = await send("orders", { dodges: dodges.checked, tracker_rolls: tracker_rolls.checked });
  if (!isTaken) showOrders(shownOrders);
}

let isMovingByKey = false;
if (panel) {
  panel.addEventListener("keydown", (event) => (isMovingByKey = event.key.startsWith("Arrow")));
  panel.addEventListener("keyup", () => (isMovingByKey = false));
  panel.addEventListener("click", tap);
  panel.addEventListener("change", (event) => event.target.form.dataset.offer && showPicks(event.target.form));
  panel.addEventListener("submit", submit);
  orders.addEventListener("change", sendOrders);
}
