// Sending a tap, saying how that went, and keeping a tap from landing on what it was not meant for.
import { showLatest } from "./log.js";

const panel = document.querySelector("aside");
const notice = document.getElementById("refusal");
// For this many milliseconds after the panel changes, a tap on the spot of the last one is its double.
const DOUBLE_TAP = 800;
// A screen that the player has opened is expected, so only a true double tap is held back.
const DOUBLE_TAP_IN_MENU = 400;
const SAME_SPOT = 48;
const LONGEST_WAIT = 8000;
let lastTap, fading;
let changedAt = -Infinity;
let guardedFor = DOUBLE_TAP;
let heldUntil = 0;
let isSending = false;

export function noteChange(isExpected) {
  guardedFor = isExpected ? DOUBLE_TAP_IN_MENU : DOUBLE_TAP;
  changedAt = performance.now();
}

// Ignore every tap for a moment: a finger may be on its way to what was there before.
export function ignoreTaps(milliseconds) {
  heldUntil = performance.now() + milliseconds;
}

export function showNotice(text, isBad) {
  notice.textContent = text;
  notice.className = isBad ? "refused" : "";
  clearTimeout(fading);
  fading = setTimeout(() => (notice.textContent = ""), 6000);
}

function showSending(isOn) {
  isSending = isOn;
  panel.classList.toggle("sending", isOn);
  document.getElementById("sending").hidden = !isOn;
}

// Resolves to whether the table took it.
export async function send(route, message) {
  const abandon = new AbortController();
  const timer = setTimeout(() => abandon.abort(), LONGEST_WAIT);
  let isTaken = false;
  showSending(true);
  showNotice("");
  try {
    const request = { method: "POST", body: JSON.stringify(message), signal: abandon.signal };
    const reply = await fetch(`${route}?lang=${document.documentElement.lang}`, request);
    const text = await reply.text();
    isTaken = reply.ok;
    showNotice(text, !isTaken);
    if (isTaken) showLatest();
  } catch (error) {
    showNotice(notice.dataset.lost, true);
  }
  clearTimeout(timer);
  showSending(false);
  noteChange();
  return isTaken;
}

function isStray(event) {
  const now = performance.now();
  if (isSending || now < heldUntil) return true;
  const isNear = lastTap && Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < SAME_SPOT;
  return isNear && changedAt >= lastTap.at && now - changedAt < guardedFor;
}

// The whole page is guarded, since the panel may shrink and leave a tab under the finger.
function guard(event) {
  // A key's click, and the one that a label passes on, are no taps.
  const isTap = event.detail > 0 && event.target.tagName !== "INPUT";
  if (isTap ? isStray(event) : isSending) {
    event.preventDefault();
    event.stopPropagation();
    // What is being said already explains it, and must be read.
    if (!isSending && !notice.textContent && event.target.closest("button, label")) showNotice(notice.dataset.stray);
  } else if (isTap) {
    if (notice.textContent === notice.dataset.stray) showNotice("");
    lastTap = { x: event.clientX, y: event.clientY, at: performance.now() };
  }
}

if (panel) document.addEventListener("click", guard, true);
