// The log: it follows the fight while its end is in sight, and otherwise keeps the line that is being read still.
const log = document.getElementById("log");
const steps = document.getElementById("steps");
const latest = document.getElementById("latest");
const placeOf = (step) => Number(step.dataset.place);

// The commands from `start` on are up to date. Any before it are from before an undo or a lost connection.
let start = Number(log.dataset.start);
let edition = 0;
let isFetching = false;
let isFollowing = true;
// Where the page itself last put the log, to tell that from the reader's scrolling.
let putAt = 0;

function scrollTo(top) {
  log.scrollTop = top;
  putAt = log.scrollTop;
}

function noteScrolling() {
  if (log.scrollTop === putAt) return;
  putAt = log.scrollTop;
  isFollowing = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
  latest.hidden = isFollowing;
}

export function keepingPlace(change) {
  noteScrolling();
  const edge = log.getBoundingClientRect().top;
  const read = isFollowing ? null : [...steps.children].find((step) => step.getBoundingClientRect().bottom > edge);
  const before = read && read.getBoundingClientRect().top;
  const id = read && read.dataset.id;
  const place = read && placeOf(read);
  change();
  // A correction may have moved the command that was being read to another place.
  const alike = [...steps.querySelectorAll(`[data-id="${id}"]`)];
  const [same] = alike.sort((one, other) => Math.abs(placeOf(one) - place) - Math.abs(placeOf(other) - place));
  if (isFollowing) scrollTo(log.scrollHeight);
  else if (same) scrollTo(log.scrollTop + same.getBoundingClientRect().top - before);
  loadEarlier();
}

// What has not changed is left alone, with whatever the reader has selected in it.
export function fill(element, html) {
  const fresh = element.cloneNode(false);
  fresh.innerHTML = html;
  if (!fresh.isEqualNode(element)) element.innerHTML = html;
}

// Commands that are there already keep their elements, and so their place on the screen.
function patch(stretch, end) {
  const wanted = new Map(stretch.steps.map(([place, ...rest]) => [place, rest]));
  const there = new Map([...steps.children].map((step) => [placeOf(step), step]));
  for (const [place, step] of there) {
    if (place >= stretch.start && place < end && !wanted.has(place)) step.remove();
  }
  let following = [...steps.children].find((step) => placeOf(step) >= end) || null;
  for (const [place, [html, id]] of [...wanted].reverse()) {
    const step = there.get(place) || steps.insertBefore(document.createElement("div"), following);
    Object.assign(step.dataset, { place, id });
    fill(step, html);
    following = step;
  }
}

export function takeLog(stretch, anew) {
  if (anew) {
    start = stretch.start;
    edition += 1;
    const earlier = [...steps.children].filter((step) => placeOf(step) < start);
    if (isFollowing) earlier.forEach((step) => step.remove());
  }
  patch(stretch, Infinity);
}

async function loadEarlier() {
  log.classList.toggle("whole", start === 0);
  const isStale = steps.firstElementChild && placeOf(steps.firstElementChild) < start;
  if (isFetching || start === 0 || !(isStale || log.scrollTop < 2 * log.clientHeight)) return;
  const asked = edition;
  isFetching = true;
  try {
    const stretch = await (await fetch(`log?end=${start}&lang=${document.documentElement.lang}`)).json();
    isFetching = false;
    keepingPlace(() => {
      if (asked !== edition) return;
      start = stretch.start;
      patch(stretch, stretch.end);
    });
  } catch {
    setTimeout(() => {
      isFetching = false;
      loadEarlier();
    }, 1000);
  }
}

log.addEventListener("scroll", () => {
  noteScrolling();
  loadEarlier();
});
export function showLatest() {
  isFollowing = true;
  latest.hidden = true;
  scrollTo(log.scrollHeight);
}
latest.onclick = showLatest;
const follow = () => isFollowing && scrollTo(log.scrollHeight);
if (window.ResizeObserver) new window.ResizeObserver(follow).observe(log);
else addEventListener("resize", follow);
