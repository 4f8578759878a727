// What is asked of this player, and sending the answer.
import { hold, noteChange, send, tell } from "./send.js";

const panel = document.getElementById("ask");
let title = document.title;
// The call is what a question is known by while it waits. `answered` is the last one that this page has answered.
let call, answered, shown;

function showFace(form) {
  const button = form.querySelector("[data-ready]");
  const face = form.elements.face.value;
  button.disabled = !face;
  button.textContent = face ? button.dataset.ready.replace("{face}", face) : button.dataset.empty;
}

export function showTitle(text) {
  title = document.querySelector("h1").textContent = text || title;
  document.title = document.querySelector("[data-call]") ? `● ${title}` : title;
}

export function callPlayer(element) {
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
  if (form && old && call === old.dataset.call && form.elements.face) {
    form.elements.face.value = old.elements.face.value;
    showFace(form);
  }
  if (call === oldCall) return;
  noteChange();
  if (form) callPlayer(form);
  if (oldCall && oldCall !== answered) {
    tell(form ? panel.dataset.changed : panel.dataset.gone);
    hold(1000);
  } else if (!oldCall) {
    hold(400);
  }
  answered = undefined;
}

async function sendAnswer(form, answer) {
  answered = form.dataset.call;
  if (!(await send("answer", { question: form.dataset.question, answer }))) answered = undefined;
}

// On a keyboard, digits pick the face: 1 and then 4 is 14.
function typeFace(event) {
  const form = panel.querySelector("form");
  if (!panel.querySelector(".faces") || !/^[0-9]$/.test(event.key)) return;
  const radioOf = (face) => form.querySelector(`[value="${face}"]`);
  const radio = radioOf(form.elements.face.value + event.key) || radioOf(event.key);
  if (radio) radio.click();
  form.querySelector("[data-ready]").focus();
}

if (panel) {
  panel.addEventListener("input", (event) => showFace(event.target.form));
  panel.addEventListener("click", (event) => {
    const button = event.target.closest("[data-answer]");
    if (button) sendAnswer(button.form, button.dataset.answer);
  });
  panel.addEventListener("submit", (event) => {
    event.preventDefault();
    sendAnswer(event.target, Number(event.target.elements.face.value));
  });
  document.addEventListener("keydown", typeFace);
}
