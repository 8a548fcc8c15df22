// Shows the frame that an explorer's controls select. Python drew them all: nothing is computed
// here. A notebook holds the frames in data-film; a site names a script for each layout.
customElements.get("isl-explorer") || customElements.define("isl-explorer", class extends HTMLElement {
  films = {};

  connectedCallback() {
    // While a page is being parsed, the element arrives before its contents.
    if (document.readyState === "loading") addEventListener("DOMContentLoaded", () => this.start());
    else this.start();
  }

  start() {
    if (this.image) return;
    this.image = this.querySelector("img");
    this.source = this.querySelector("source");
    this.sliders = [...this.querySelectorAll("input")];
    this.button = this.querySelector("button");
    this.phone = matchMedia(this.source?.media ?? "not all");
    this.phone.addEventListener("change", () => this.moved && this.show());
    this.addEventListener("input", () => this.show());
    this.button?.addEventListener("click", () => {
      this.button.value = (Number(this.button.value) + 1) % this.button.dataset.samples;
      this.show();
    });
    this.querySelectorAll(":disabled").forEach((control) => (control.disabled = false));
    // If this early request fails, the first move asks again and reports it.
    const fetchIfNear = (seen) => seen.at(-1).isIntersecting && this.film().catch(() => {});
    new IntersectionObserver(fetchIfNear, { rootMargin: "400px" }).observe(this);
  }

  film() {
    const layout = this.phone.matches ? "phone" : "wide";
    return (this.films[layout] ??= new Promise((resolve, reject) => {
      if (this.dataset.film) return resolve(JSON.parse(this.dataset.film));
      // A script, unlike fetch, can be read from disk. It leaves the film on its own element.
      const script = document.createElement("script");
      script.src = this.dataset[layout];
      script.onload = () => resolve(script.film);
      script.onerror = () => {
        delete this.films[layout];
        reject();
      };
      document.head.append(script);
    }));
  }

  // Writes the controls' values beside them, and returns the number of their frame.
  readControls() {
    let frame = 0;
    for (const slider of this.sliders) {
      const texts = JSON.parse(slider.dataset.texts);
      slider.parentNode.querySelector("strong").textContent = texts[slider.value];
      slider.setAttribute("aria-valuetext", texts[slider.value]);
      frame = frame * texts.length + Number(slider.value);
    }
    if (!this.button) return frame;
    const sample = Number(this.button.value);
    this.button.parentNode.querySelector("strong").textContent = sample + 1;
    return frame * this.button.dataset.samples + sample;
  }

  async show() {
    const move = (this.moved = {});
    const frame = this.readControls();
    this.setAttribute("aria-busy", "true");
    const film = await this.film().catch(() => null);
    if (move !== this.moved) return;
    this.removeAttribute("aria-busy");
    this.classList.toggle("explorer-failed", !film);
    if (!film) return;
    const svg = `${film.head}${film.frames[frame].map((piece) => film.pieces[piece]).join("")}</svg>`;
    // Both get it, since a phone prints the one that it does not show.
    this.image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    if (this.source) this.source.srcset = this.image.src;
  }
});
