// What is asked of this player, and sending the answer.
const panel = document.getElementById("ask");
const refusal = document.getElementById("refusal");
let title = document.title;
// A second tap that was meant for the last question must not answer the next.
const SETTLING = 400;
let settling, fading, call, shown;

function hold(delay) {
  panel.classList.add("held");
  clearTimeout(settling);
  settling = setTimeout(() => panel.classList.remove("held"), delay);
}

function showFace(form) {
  const button = form.querySelector("[data-ready]");
  const face = form.elements.face.value;
  button.disabled = !face;
  button.textContent = face ? button.dataset.ready.replace("{face}", face) : button.dataset.empty;
}

export function showTitle(text) {
  title = document.querySelector("h1").textContent = text;
  document.title = panel?.querySelector("form") ? `● ${title}` : title;
}

export function showAsk(html) {
  if (html === shown) return;
  shown = html;
  const old = panel.querySelector("form");
  panel.innerHTML = html;
  const form = panel.querySelector("form");
  showTitle(title);
  if (form && form.dataset.call === old?.dataset.call && form.elements.face) {
    form.elements.face.value = old.elements.face.value;
    showFace(form);
  }
  if (form && form.dataset.call !== call) {
    form.classList.add("new");
    navigator.vibrate?.([120, 60, 120]);
    hold(SETTLING);
  }
  call = form?.dataset.call;
}

function refuse(text) {
  refusal.textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (refusal.textContent = ""), 6000);
}

async function send(form, answer) {
  if (panel.classList.contains("held")) return;
  hold(3000);
  refuse("");
  try {
    const body = JSON.stringify({ question: form.dataset.question, answer });
    const reply = await fetch(`answer?lang=${document.documentElement.lang}`, { method: "POST", body });
    if (!reply.ok) refuse(await reply.text());
  } catch {
    refuse(refusal.dataset.lost);
  }
  hold(SETTLING);
}

// On a keyboard, digits pick the face: 1 and then 4 is 14.
function typeFace(event) {
  const form = panel.querySelector(".faces")?.closest("form");
  if (!form || !/^[0-9]$/.test(event.key)) return;
  const radioOf = (face) => form.querySelector(`[value="${face}"]`);
  const radio = radioOf(form.elements.face.value + event.key) || radioOf(event.key);
  radio?.click();
  form.querySelector("[data-ready]").focus();
}

if (panel) {
  panel.addEventListener("input", (event) => showFace(event.target.form));
  panel.addEventListener("click", (event) => {
    const button = event.target.closest("[data-answer]");
    if (button) send(button.form, button.dataset.answer);
  });
  panel.addEventListener("submit", (event) => {
    event.preventDefault();
    send(event.target, Number(event.target.elements.face.value));
  });
  document.addEventListener("keydown", typeFace);
}
