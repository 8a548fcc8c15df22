// What the theme leaves undone. This runs in the head, before anything is drawn.
{
  const root = document.documentElement;
  const all = (selector) => [...document.querySelectorAll(selector)];

  // The theme's script comes last, so on a slow line a dark page would start white.
  if (root.dataset.mode === "auto") {
    root.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  }

  // Whatever is too wide scrolls by itself, shows that it does, and only then is a Tab stop.
  const SCROLLERS = "pre, .output, .katex-display, .table-scroll, .pst-scrollable-table-container";
  const mark = (box) => {
    const hidden = box.scrollWidth - box.clientWidth;
    box.classList.toggle("more-to-the-right", hidden > 1 && box.scrollLeft < 1);
    if (hidden > 0) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  };
  addEventListener("DOMContentLoaded", () => {
    const boxes = all(`article :is(${SCROLLERS})`);
    const sizes = new ResizeObserver((changes) => changes.forEach(({ target }) => mark(target)));
    for (const box of boxes) {
      sizes.observe(box);
      box.addEventListener("scroll", () => mark(box));
    }
    document.fonts.addEventListener("loadingdone", () => boxes.forEach(mark));
  });

  // "On this page" closes after a choice. The theme then moves the focus to its button, and
  // would scroll there, so the link is followed once it has.
  addEventListener("click", (event) => {
    const link = event.target.closest("#pst-secondary-sidebar-modal a");
    if (!link) return;
    event.preventDefault();
    const menu = link.closest("dialog");
    menu.addEventListener("close", () => location.assign(link.href), { once: true });
    menu.close();
  });

  // Paper is white, and shows the answers.
  addEventListener("beforeprint", () => {
    const theme = root.dataset.theme;
    const folded = all("article details:not(.hide, [open])");
    const restore = () => {
      root.dataset.theme = theme;
      folded.forEach((details) => (details.open = false));
    };
    root.dataset.theme = "light";
    folded.forEach((details) => (details.open = true));
    addEventListener("afterprint", restore, { once: true });
  });
}
