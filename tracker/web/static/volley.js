// A volley's forms: the defences within the player's actions, and the faces of several dice.
const all = (form, selector) => [...form.querySelectorAll(selector)];
const faceIn = (slot) => slot.querySelector("b").textContent;

function showBudget(form) {
  const spent = all(form, "[data-costs]:checked").length;
  const isOver = spent > Number(form.dataset.actions);
  const budget = form.querySelector(".budget");
  budget.textContent = budget.dataset[isOver ? "over" : "within"].replace("{spent}", spent).replace("{actions}", form.dataset.actions);
  budget.classList.toggle("bad", isOver);
  for (const button of all(form, ".pair button")) button.disabled = isOver;
}

// The next face goes to the marked slot: the first empty one, or else the last.
function showSlots(form) {
  const slots = all(form, "[data-slot]");
  const empty = slots.find((slot) => !faceIn(slot));
  for (const slot of slots) slot.classList.toggle("marked", slot === (empty || slots[slots.length - 1]));
  const button = form.querySelector("[data-ready]");
  button.disabled = Boolean(empty);
  button.textContent = empty ? button.dataset.empty : button.dataset.ready.replace("{face}", slots.map(faceIn).join(", "));
}

// Count the attacks whose choices the buttons cover, or that lie further down.
export function showBelow(form) {
  const line = form && form.querySelector(".below");
  if (!line) return;
  const edge = form.querySelector("[data-roll]").getBoundingClientRect().top;
  const count = all(form, ".threat").filter((threat) => threat.getBoundingClientRect().bottom > edge).length;
  line.textContent = line.dataset.text.replace("{count}", count);
  line.hidden = !count;
}

export function showVolley(form) {
  if (form.dataset.actions) showBudget(form);
  else showSlots(form);
  // The page's other parts may be about to change too.
  requestAnimationFrame(() => showBelow(form));
}

export function tapInVolley(button) {
  if (button.dataset.face) button.form.querySelector(".marked b").textContent = button.dataset.face;
  else if ("slot" in button.dataset) button.querySelector("b").textContent = "";
  showVolley(button.form);
}

// Carry what the player has picked over to a new copy of the same form.
export function keepPicks(old, form) {
  for (const input of all(old, ":checked")) {
    const same = form.querySelector(`[name="${input.name}"][value="${input.value}"]`);
    if (same) same.checked = true;
  }
  const faces = all(old, "[data-slot]").map(faceIn);
  all(form, "[data-slot] b").forEach((face, place) => (face.textContent = faces[place] || ""));
}

// The defences, or the faces up to the first that is missing.
export function volleyAnswers(form) {
  if (form.dataset.actions) return all(form, ":checked").map((input) => input.value);
  const faces = all(form, "[data-slot]").map((slot) => Number(faceIn(slot)));
  return faces.slice(0, [...faces, 0].indexOf(0));
}
