// Shows one slide at a time. Without this script, and in print, they follow one another.
const slides = [...document.querySelectorAll(".slide")];
const root = document.documentElement;
let current = 0;

// Shrinks the type until all is in view. Rather than go under 14 px, a small screen scrolls.
function fit(slide) {
  const body = slide.querySelector(".body");
  const size = parseFloat(getComputedStyle(slide).fontSize);
  const least = root.classList.contains("live") ? Math.max(0.5, 14 / size) : 0.5;
  const isCut = () =>
    body.scrollWidth > body.clientWidth + 1 || body.scrollHeight > body.clientHeight + 1;
  let scale = 1;
  do body.style.fontSize = `${scale}em`;
  while (isCut() && (scale -= 0.04) >= least);
  for (const box of [body, ...body.querySelectorAll("div.math, .table-scroll")]) {
    if (box.scrollWidth > box.clientWidth + 1 || (box === body && isCut())) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }
}

function show(index) {
  const hadFocus = slides[current].contains(document.activeElement);
  slides[current].classList.remove("current");
  current = Math.min(Math.max(index, 0), slides.length - 1);
  slides[current].classList.add("current");
  fit(slides[current]);
  if (hadFocus) slides[current].focus();
  document.querySelector("nav output").value = `${current + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${current + 1}`);
}

const showLinked = () => show((parseInt(location.hash.slice(1)) || 1) - 1);

function present(live) {
  root.classList.toggle("live", live);
  (live ? [slides[current]] : slides).forEach(fit);
}

addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const { key, target } = event;
  if (key === "Escape") return slides[current].focus();
  if (key === "f") return document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen();
  // A slider keeps its arrows, but never the page keys that a presenter's remote sends.
  if (target.matches("input") && !key.startsWith("Page")) return;
  if (target.matches("button") && key === " ") return;
  const next = current + 1, previous = current - 1;
  const wanted = {
    ArrowRight: next, PageDown: next, " ": event.shiftKey ? previous : next,
    ArrowLeft: previous, PageUp: previous, Home: 0, End: slides.length - 1,
  }[key];
  if (wanted === undefined) return;
  event.preventDefault();
  show(wanted);
});

// After a drag, the arrow keys go back to turning the slides.
addEventListener("pointerup", ({ target }) => {
  if (target.matches("input")) setTimeout(() => slides[current].focus());
});

let touch;
addEventListener("touchstart", ({ touches, target }) => {
  const isSwipe = touches.length === 1 && visualViewport.scale < 1.05;
  touch = isSwipe && !target.closest("input, [tabindex='0']:not(.body)") ? touches[0] : null;
});
addEventListener("touchend", ({ changedTouches: [end] }) => {
  if (!touch) return;
  const across = end.clientX - touch.clientX, down = end.clientY - touch.clientY;
  if (Math.abs(across) > Math.max(50, 2 * Math.abs(down))) show(current - Math.sign(across));
});

for (const button of document.querySelectorAll("nav button")) {
  button.addEventListener("click", () => show(current + Number(button.dataset.step)));
}
addEventListener("hashchange", showLinked);
addEventListener("resize", () => fit(slides[current]));
document.fonts.addEventListener("loadingdone", () => fit(slides[current]));
addEventListener("beforeprint", () => present(false));
addEventListener("afterprint", () => present(true));
// Printing does not wait for the fonts of formulas on slides not yet shown.
addEventListener("load", () => document.fonts.forEach((font) => font.load()));
root.classList.add("live");
showLinked();
