// Whatever scrolls sideways must be reachable by keyboard too.
function markScrollers() {
  const candidates = "div.math, span.math, pre, .output, .table-scroll";
  for (const element of document.querySelectorAll(`article :is(${candidates})`)) {
    if (element.scrollWidth > element.clientWidth) element.tabIndex = 0;
  }
}

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  markScrollers();
  addEventListener("resize", markScrollers);
  addEventListener("toggle", markScrollers, true);
});
