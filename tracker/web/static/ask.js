// What is asked of this player, and sending the answer.
import { ignoreTaps, noteChange, send, showNotice } from "./send.js";
import { keepPicks, showBelow, showVolley, tapInVolley, volleyAnswers } from "./volley.js";

const panel = document.getElementById("ask");
let title = document.title;
// The call is what a question is known by while it waits. `answered` is the last one that this page has answered.
let call, answered, shown, rolledTimer;

const isVolley = (form) => Boolean(form) && "volley" in form.dataset;

function showFace(form) {
  const button = form.querySelector("[data-ready]");
  const face = form.elements.face.value;
  button.disabled = !face;
  button.textContent = face ? button.dataset.ready.replace("{face}", face) : button.dataset.empty;
}

export function showTitle(text) {
  title = text || title;
  document.querySelector("h1").textContent = title;
  document.title = document.querySelector("[data-call]") ? `● ${title}` : title;
}

export function alertPlayer(element) {
  element.classList.add("new");
  if (navigator.vibrate) navigator.vibrate([120, 60, 120]);
}

export function showAsk(html) {
  if (html === shown) return;
  shown = html;
  const old = panel.querySelector("form");
  panel.innerHTML = html;
  const form = panel.querySelector("form");
  const oldCall = call;
  call = form ? form.dataset.call : undefined;
  const isSame = form && old && call === old.dataset.call;
  if (isVolley(form)) {
    if (isSame) keepPicks(old, form);
    showVolley(form);
  } else if (isSame && form.elements.face) {
    form.elements.face.value = old.elements.face.value;
    showFace(form);
  }
  if (call === oldCall) return;
  noteChange();
  if (form) alertPlayer(form);
  if (oldCall && oldCall !== answered) {
    showNotice(form ? panel.dataset.changed : panel.dataset.gone);
    ignoreTaps(1000);
  } else if (!oldCall) {
    ignoreTaps(400);
  }
  answered = undefined;
}

// What the tracker has rolled is news only for a while. The log keeps it.
export function showRolled(html) {
  const note = document.getElementById("rolled");
  note.innerHTML = html;
  clearTimeout(rolledTimer);
  rolledTimer = setTimeout(() => (note.textContent = ""), 30000);
}

// Send what will change the question. The player needs no warning of that change.
export async function sendInPlaceOfQuestion(route, message) {
  answered = call;
  const isTaken = await send(route, message);
  if (!isTaken) answered = undefined;
  return isTaken;
}

function sendAnswer(form, message) {
  const route = isVolley(form) ? "volley" : "answer";
  sendInPlaceOfQuestion(route, { question: form.dataset.question, ...message });
}

// On a keyboard, digits pick the face: 1 and then 4 is 14.
function typeFace(event) {
  const form = panel.querySelector("form");
  if (!panel.querySelector(".faces input") || !/^[0-9]$/.test(event.key)) return;
  const radioOf = (face) => form.querySelector(`[value="${face}"]`);
  const radio = radioOf(form.elements.face.value + event.key) || radioOf(event.key);
  if (radio) radio.click();
  form.querySelector("[data-ready]").focus();
}

if (panel) {
  panel.addEventListener("input", (event) => {
    const form = event.target.form;
    if (isVolley(form)) showVolley(form);
    else showFace(form);
  });
  panel.addEventListener("click", (event) => {
    const button = event.target.closest("[type=button]");
    if (!button) return;
    if (button.dataset.answer) sendAnswer(button.form, { answer: button.dataset.answer });
    else if ("roll" in button.dataset) sendAnswer(button.form, { answers: volleyAnswers(button.form), roll: true });
    else tapInVolley(button);
  });
  panel.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    if (isVolley(form)) sendAnswer(form, { answers: volleyAnswers(form) });
    else sendAnswer(form, { answer: Number(form.elements.face.value) });
  });
  const countBelow = () => showBelow(panel.querySelector("form"));
  panel.addEventListener("scroll", countBelow);
  window.addEventListener("resize", countBelow);
  document.addEventListener("keydown", typeFace);
}
