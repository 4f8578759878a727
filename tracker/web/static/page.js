// Keeps the page in step with the fight, through sleep, a lost network and the GM's restarts.
import { showAsk, showRolled, showTitle } from "./ask.js";
import { showOrders, showPlay } from "./play.js";
import { fill, keepingPlace, takeLog } from "./log.js";

const root = document.documentElement;
const byId = (id) => document.getElementById(id);
// The server says something every two seconds.
const SILENCE = 5000;
const GOING_AWAY = 1001;
const RETRY = 1000;
// `trouble` is the id of the notice that says why there is no connection.
let socket, timer, trouble;

function show(news) {
  keepingPlace(() => {
    showTrouble(undefined);
    for (const [id, html] of Object.entries(news.parts || {})) {
      if (id === "ask") showAsk(html);
      else if (id === "play") showPlay(html);
      else if (id === "rolled") showRolled(html);
      else if (id === "orders") showOrders(html);
      else fill(byId(id), html);
    }
    if (news.log) takeLog(news.log, news.anew);
  });
  showTitle(news.title);
  if (!news.parts) return;
  fitOrder();
  if (news.parts.order) showActive();
}

// Nobody scrolls a TV, so the order shrinks until everyone is in sight. Only a TV's style heeds --fit.
function fitOrder() {
  const order = document.querySelector(".table #order");
  document.body.classList.toggle("crowded", Boolean(document.querySelector("#order .many")));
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
  const name = row && row.querySelector("b").textContent;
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
  clearTimeout(timer);
  // A page that is out of sight hangs up, so that the GM is asked in its place.
  if (document.hidden) return;
  const address = new URL(`live?lang=${root.lang}&awake`, location.href);
  socket = new WebSocket(address.href.replace("http", "ws"));
  socket.onmessage = (event) => {
    later(connectionLost, SILENCE);
    socket.send("awake");
    show(JSON.parse(event.data));
  };
  socket.onclose = (event) => connectionLost(event.code === GOING_AWAY ? "closed" : undefined);
  later(connectionLost, 2 * SILENCE);
}

function showTrouble(id) {
  trouble = id;
  for (const notice of ["lost", "closed", "gone"]) byId(notice).hidden = notice !== id;
  document.body.classList.toggle("offline", Boolean(id));
}

// A socket does not say why it was refused. A plain request does.
async function connectionLost(cause) {
  hangUp();
  const lost = socket;
  keepingPlace(() => showTrouble(cause || trouble || "lost"));
  later(connect, trouble === "gone" ? 5 * RETRY : RETRY);
  const reply = await fetch("page.css", { method: "HEAD" }).catch(() => undefined);
  const isGone = reply && reply.status === 404;
  if (isGone && socket === lost) keepingPlace(() => showTrouble("gone"));
}

// A phone that has slept may hold a socket that only looks open.
document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
connect();
root.dataset.running = "";

for (const tab of document.querySelectorAll("nav button")) {
  tab.onclick = () => keepingPlace(() => (document.body.dataset.pane = tab.dataset.pane));
}
byId("full").hidden = !root.requestFullscreen;
byId("full").onclick = () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen());

// Last, since a browser that forbids storage throws here.
byId("theme").onclick = () => {
  root.dataset.theme = getComputedStyle(root).getPropertyValue("--other-theme").trim();
  localStorage.theme = root.dataset.theme;
};
if (localStorage.theme) root.dataset.theme = localStorage.theme;
if (new URLSearchParams(location.search).has("lang")) localStorage.lang = root.lang;
else if (localStorage.lang && localStorage.lang !== root.lang) location.replace(`?lang=${localStorage.lang}`);
