"use strict";
// A frame is [step, message, first point, end point, waiting code, ...stacks], and a pile is
// [hidden items, ...items]. Messages and items are indices in `texts`, and stacks in `piles`.
const byId = (id) => document.getElementById(id);
const { frames, texts, piles } = JSON.parse(byId("run").textContent);
const FIRST_STACK = 5;
const PLAY_MILLISECONDS = 500;
const last = frames.length - 1;
const points = [...document.querySelectorAll("#code span")];
const stacks = [...document.querySelectorAll("#stacks ol")];
let shown = 0;
let timer = null;

function item(text, className) {
  return Object.assign(document.createElement("li"), { textContent: text, className });
}

function fill(list, [hidden, ...items], classOf) {
  const rows = items.map((text, at) => item(texts[text], classOf(at)));
  if (hidden) rows.push(item(`${hidden.toLocaleString("en")} more`, "aside"));
  list.replaceChildren(...(rows.length ? rows : [item("empty", "aside")]));
}

// An item is new if the frame before had a different one, or none, at that height.
function isNew(at, now, before) {
  const depth = (pile) => pile[0] + pile.length - 1;
  const place = at + depth(before) - depth(now);
  return place < 0 || (place + 1 < before.length && before[place + 1] !== now[at + 1]);
}

function markCode(first, end) {
  for (const span of points) {
    const point = Number(span.dataset.point);
    span.className = first <= point && point < end ? "next" : "";
  }
  const code = byId("code");
  const top = code.querySelector(".next")?.offsetTop;
  if (top < code.scrollTop || top > code.scrollTop + code.clientHeight - 24) {
    code.scrollTop = top - code.clientHeight / 3;
  }
}

function show(wanted) {
  shown = Math.max(0, Math.min(wanted, last));
  const frame = frames[shown];
  const before = frames[Math.max(shown - 1, 0)];
  const [step, message, first, end, waiting] = frame;
  const position = `Step ${step.toLocaleString("en")} of ${frames[last][0].toLocaleString("en")}.`;
  byId("step").textContent = position;
  byId("message").textContent = texts[message];
  byId("slider").value = shown;
  byId("slider").ariaValueText = position;
  // A button that is really disabled would lose the keyboard's focus.
  byId("start").ariaDisabled = byId("back").ariaDisabled = shown === 0;
  byId("end").ariaDisabled = byId("forward").ariaDisabled = shown === last;
  markCode(first, end);
  fill(byId("waiting"), piles[waiting], (at) => (at || shown === last ? "" : "next"));
  stacks.forEach((list, number) => {
    const [now, earlier] = [frame, before].map((each) => piles[each[FIRST_STACK + number]]);
    fill(list, now, (at) => (isNew(at, now, earlier) ? "new" : ""));
  });
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function playOrPause() {
  if (timer) return pause();
  if (shown === last) show(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => {
    show(shown + 1);
    if (shown === last) pause();
  }, PLAY_MILLISECONDS);
}

function move(count) {
  pause();
  show(shown + count);
}

const KEYS = { ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -last, End: last };
const BUTTONS = { start: -last, back: -1, forward: 1, end: last };
for (const [id, count] of Object.entries(BUTTONS)) byId(id).onclick = () => move(count);
byId("play").onclick = playOrPause;
byId("slider").max = last;
byId("slider").oninput = (event) => move(event.target.valueAsNumber - shown);
document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.key in KEYS) move(KEYS[event.key]);
  else if (event.key === " " && event.target.tagName !== "BUTTON") playOrPause();
  else return;
  event.preventDefault();
};
show(0);
