// Search as you type, in the theme's search box. tools/site/search writes the passages.
(() => {
  const ROOT = new URL("..", document.currentScript.src);
  const MOST_RESULTS = 30;
  // A number such as 2.12, a run of Japanese, or any other word.
  const WORD = /\d+(?:\.\d+)*|[\u3040-\u9fff]+|[^\P{L}\u3040-\u9fff][a-z\p{M}]*/giu;
  const JAPANESE = /[\u3040-\u9fff]/;
  const FILLER = /^(a|an|and|are|do|does|for|how|i|in|is|it|my|of|on|the|to|what|why|with)$/i;
  const GREEK = { α: "alpha", β: "beta", γ: "gamma", ε: "epsilon", λ: "lambda", σ: "sigma" };

  // One form for British and American spellings, and for a word's usual endings.
  const stem = (word) =>
    word
      .toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "")
      .replace(/[α-ω]/, (letter) => GREEK[letter] ?? letter)
      .replace(/(...)ou/, "$1o").replace(/(...)er/, "$1r").replace(/z/g, "s").replace(/ies$/, "y")
      .replace(/^(.{3,}?)(?:ation|ing|ed|e|s)+$/, "$1").replace(/([a-z])\1/g, "$1");
  const words = (text) => text.normalize("NFKC").match(WORD) ?? [];
  const stems = (text) => words(text).map(stem);
  const spaced = (text = "") => ` ${stems(text).join(" ")} `;
  // A name without its spaces and hyphens, so that "tradeoff" is "trade-off".
  const keysOf = (name) => [stems(name).join(""), stem(words(name).join(""))].filter(Boolean);
  const count = (text, part) => text.split(part).length - 1;

  let loading;
  const load = () =>
    (loading ??= new Promise((onload, onerror) => {
      const script = element("script", { src: new URL("search-index.js", ROOT), onload, onerror });
      document.head.append(script);
    }).then(() =>
      window.bookPassages.map((passage) => {
        const { title, text = "", names = [], japanese = [], short = "", code = "" } = passage;
        const head = spaced(`${title} ${japanese}`);
        const body = spaced(`${text} ${code}`);
        const keys = [...names, ...japanese].flatMap(keysOf);
        return { passage, head, body, keys, short: keysOf(short)[0] };
      }),
    ));

  // What to look for in spaced text: the whole word or, if the book lacks it, its beginning.
  function pattern(word, entries) {
    const has = (part) => entries.filter(({ head, body }) => (head + body).includes(part)).length;
    const part = JAPANESE.test(word) ? word : has(` ${word} `) ? ` ${word} ` : ` ${word}`;
    return { part, rarity: Math.log(1 + entries.length / (1 + has(part))) };
  }

  // Passages that the query names come first. Then those with most of its words, scored
  // much as in BM25: rare words count more, and so do titles, the glossary's terms above all.
  function rank(query, entries) {
    const telling = words(query).filter((word) => !FILLER.test(word));
    const wanted = new Set((telling.length ? telling : words(query)).map(stem));
    const patterns = [...wanted].map((word) => pattern(word, entries));
    const keys = [query, telling.join(" ")].flatMap(keysOf);
    const phrase = spaced(query);
    const scored = entries.map((entry) => {
      const { passage, head, body } = entry;
      const named = keys.some((key) => entry.keys.includes(key)) ? 2 : +keys.includes(entry.short);
      let [found, score] = [0, 0];
      for (const { part, rarity } of patterns) {
        const [above, within] = [head.includes(part), count(body, part)];
        found += above || within > 0;
        score += rarity * (above * (passage.japanese ? 2 : 1) + within / (within + 0.8 + body.length / 1500));
      }
      score *= found * (2 + head.includes(phrase) + body.includes(phrase));
      return { passage, named, found, score };
    });
    const enough = Math.max(1, 0.6 * patterns.length);
    const hits = scored
      .filter(({ named, found }) => named || found >= enough)
      .sort((a, b) => b.named - a.named || (a.named ? 0 : b.score - a.score))
      .map(({ passage }) => passage);
    const isMatch = (word) => patterns.some(({ part }) => spaced(word).includes(part));
    return { hits, isMatch };
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // The 32 words that hold most of the query, from the start of a sentence, with matches marked.
  function excerpt({ text = "", names }, isMatch) {
    const all = text.split(" ");
    const matches = all.map(isMatch);
    const worth = (i) => new Set(all.slice(i, i + 24).filter((_, j) => matches[i + j]).map(spaced)).size;
    const starts = [...all.keys()].filter((i) => /[.?:]$/.test(all[i - 1]) || matches[i + 20]);
    const start = names ? 0 : starts.reduce((best, i) => (worth(i) > worth(best) ? i : best), 0);
    const shown = all.slice(start, start + 32).flatMap((word, i) =>
      [matches[start + i] ? element("mark", {}, word) : word, " "]);
    return element("p", {}, start ? "… " : "", ...shown, start + 32 < all.length ? "…" : "");
  }

  function result(passage, isMatch, inJapanese) {
    const { page, anchor, title, place, japanese } = passage;
    const link = element("a", { href: new URL(`${page}.html#${anchor ?? ""}`, ROOT) }, title);
    if (inJapanese && japanese) link.append(" ", element("span", { lang: "ja" }, japanese.join("、")));
    const where = element("small", {}, japanese ? `Defined in: ${place}` : place);
    return element("li", {}, link, where, excerpt(passage, isMatch));
  }

  const form = document.querySelector(".bd-search-container form") ?? document.querySelector("form.bd-search");
  const dialog = form.closest("dialog"); // The search page has none.
  const input = form.elements.q;
  const status = element("p", { role: "status" });
  const list = element("ol");
  form.after(element("div", { className: "search-found" }, status, list));

  async function update() {
    status.textContent = input.value.trim() && "Searching…";
    const entries = await load().catch(() => (loading = null));
    const query = input.value.trim();
    if (!entries) return (status.textContent = "The search index did not load. Press Enter to try again.");
    const { hits, isMatch } = rank(query, entries);
    const inJapanese = JAPANESE.test(query);
    list.replaceChildren(...hits.slice(0, MOST_RESULTS).map((hit) => result(hit, isMatch, inJapanese)));
    status.textContent = query && summary(hits.length, inJapanese);
    if (!dialog) history.replaceState(null, "", `?${new URLSearchParams({ q: query })}`);
  }

  function summary(found, inJapanese) {
    if (!found) return "Nothing found. Try fewer words, a glossary term, or a number such as 6.6.";
    const shown = found > MOST_RESULTS ? `The best ${MOST_RESULTS} of ` : "";
    const caveat = inJapanese ? " A language model wrote the Japanese terms; they are unchecked." : "";
    return `${shown}${found} ${found > 1 ? "passages" : "passage"}.${caveat}`;
  }

  input.addEventListener("input", update);
  form.parentNode.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.isComposing) return;
    const stops = [input, ...list.querySelectorAll("a")];
    stops[stops.indexOf(document.activeElement) + step]?.focus();
    event.preventDefault();
  });
  // A result on this very page loads nothing new, so the box must be closed.
  list.addEventListener("click", ({ target }) => {
    if (target.closest("a")) dialog?.close();
  });
  if (!dialog && (input.value = new URLSearchParams(location.search).get("q") ?? "")) update();
})();
