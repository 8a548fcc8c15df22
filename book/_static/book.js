// Whatever is too wide scrolls by itself, not the page, and must be reachable by keyboard.
function markScrollers() {
  for (const formula of document.querySelectorAll("article span.math")) {
    const room = formula.closest("p, li, dd, article").clientWidth;
    formula.classList.toggle("too-wide", formula.firstElementChild?.offsetWidth > room);
  }
  for (const element of document.querySelectorAll("article :is(.math, pre, .output, .table-scroll)")) {
    if (element.scrollWidth > element.clientWidth) element.tabIndex = 0;
  }
}

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  markScrollers();
  addEventListener("resize", markScrollers);
  addEventListener("toggle", markScrollers, true);
});
