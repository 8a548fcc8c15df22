// Replace the open page with a cover, the contents and every page of the book.
async ({ toc, site, published }) => {
  const idOf = (page, anchor) => [page.replaceAll("/", "-"), anchor].filter(Boolean).join("--");
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  async function chapter(page) {
    const address = `${site}${page}.html`;
    const html = await (await fetch(address)).text();
    const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
    const all = (selector) => article.querySelectorAll(selector);
    all("details.hide, .headerlink, .toctree-wrapper, .explorer input, .explorer-samples, source")
      .forEach((element) => element.remove());
    all("details").forEach((details) => (details.open = true));
    all("[id]").forEach((element) => (element.id = idOf(page, element.id)));
    all("img").forEach((image) => {
      image.src = new URL(image.getAttribute("src"), address);
      image.loading = "eager";
    });
    all("a[href]").forEach((link) => {
      const url = new URL(link.getAttribute("href"), address);
      if (!url.href.startsWith(site)) return;
      const path = url.pathname.slice(new URL(site).pathname.length);
      if (path.endsWith(".html")) link.href = `#${idOf(path.slice(0, -5), url.hash.slice(1))}`;
      else if (published) link.href = `${published}/${path}`;
      else link.removeAttribute("href");
    });
    article.id = idOf(page);
    return article;
  }

  const cover = make("div", { className: "cover" });
  cover.append(
    make("img", { src: `${site}_static/logo.svg`, alt: "" }),
    make("h1", { textContent: document.querySelector(".logo__title").textContent }),
    document.querySelector(".extra_footer"),
    make("p", { textContent: "On the website, the pictures on blue have sliders to move." }),
  );
  const contents = make("div", { className: "contents" });
  contents.append(make("h1", { textContent: "Contents" }));
  const articles = [];
  for (const part of [{ chapters: [{ file: toc.root }] }, ...toc.parts]) {
    if (part.caption) contents.append(make("p", { textContent: part.caption }));
    for (const { file } of part.chapters) {
      const article = await chapter(file);
      const title = article.querySelector("h1").textContent;
      contents.append(make("a", { href: `#${article.id}`, textContent: title }));
      articles.push(article);
    }
  }
  const book = make("div", { className: "bd-content bd-article-container" });
  book.append(cover, contents, ...articles);
  document.title = cover.querySelector("h1").textContent;
  document.body.replaceChildren(book);
  await Promise.all([...document.images].map((image) => image.complete || image.decode()));
}
