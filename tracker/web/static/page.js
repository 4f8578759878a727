// Keeps the page in step with the fight, through sleep, a lost network and the GM's restarts.
import { showAsk, showTitle } from "./ask.js";
import { fill, keepingPlace, takeLog } from "./log.js";

const root = document.documentElement;
const byId = (id) => document.getElementById(id);
// The server says something every ten seconds.
const SILENCE = 25000;
const RETRY = 1000;
let socket, timer;

function show(news) {
  keepingPlace(() => {
    byId("lost").hidden = byId("gone").hidden = true;
    document.body.classList.remove("offline");
    if ("title" in news) showTitle(news.title);
    for (const [id, html] of Object.entries(news.parts || {})) {
      if (id === "ask") showAsk(html);
      else fill(byId(id), html);
    }
    if (news.log) takeLog(news.log, news.anew);
  });
  fitOrder();
  if (news.parts?.order) showActive();
}

// Nobody scrolls a TV, so the order shrinks until everyone is in sight. Only a TV's style heeds --fit.
function fitOrder() {
  const order = document.querySelector(".table #order");
  for (let percent = 100; order && percent >= 50; percent -= 5) {
    order.style.setProperty("--fit", percent / 100);
    if (order.scrollHeight <= order.clientHeight) break;
  }
}
addEventListener("resize", fitOrder);

let shownActive;
function showActive() {
  const order = byId("order");
  const row = order.querySelector("[aria-current]");
  const name = row?.querySelector("b").textContent;
  if (row && name !== shownActive) order.scrollTop = row.offsetTop - order.clientHeight / 3;
  shownActive = name;
}

function later(work, delay) {
  clearTimeout(timer);
  timer = setTimeout(work, delay);
}

function hangUp() {
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
}

function connect() {
  hangUp();
  const address = new URL(`live?lang=${root.lang}`, location.href);
  socket = new WebSocket(address.href.replace("http", "ws"));
  socket.onmessage = (event) => {
    later(lose, SILENCE);
    show(JSON.parse(event.data));
  };
  socket.onclose = lose;
  later(lose, 5000);
}

function warn(isGone) {
  keepingPlace(() => {
    byId("gone").hidden = !isGone;
    byId("lost").hidden = isGone;
    document.body.classList.add("offline");
  });
}

// A socket does not say why it was refused. A plain request does.
function lose() {
  hangUp();
  const lost = socket;
  warn(!byId("gone").hidden);
  later(connect, byId("gone").hidden ? RETRY : 5 * RETRY);
  fetch("page.css", { method: "HEAD" })
    .then((reply) => reply.status === 404, () => false)
    .then((isGone) => socket === lost && warn(isGone));
}

// A phone that has slept may hold a socket that only looks open.
document.addEventListener("visibilitychange", () => document.hidden || connect());
addEventListener("online", connect);
connect();

for (const tab of document.querySelectorAll("nav button")) {
  tab.onclick = () => (document.body.dataset.pane = tab.dataset.pane);
}
byId("full").hidden = !root.requestFullscreen;
byId("full").onclick = () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen());

// Last, since a browser that forbids storage throws here.
byId("theme").onclick = () => {
  root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
  localStorage.theme = root.dataset.theme;
};
if (localStorage.theme) root.dataset.theme = localStorage.theme;
if (new URLSearchParams(location.search).has("lang")) localStorage.lang = root.lang;
else if (localStorage.lang && localStorage.lang !== root.lang) location.replace(`?lang=${localStorage.lang}`);
