name: Deploy

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  # The job that runs the book's code can write nothing. Those that can run none of it.
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: actions/configure-pages@v6
        id: pages
      # This ends by printing the PDF, which adds it to the site.
      - run: .ci/run
        env:
          CHROMIUM: google-chrome
          BOOK_REPOSITORY_URL: ${{ github.server_url }}/${{ github.repository }}
          BOOK_SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - uses: actions/upload-artifact@v6
        with:
          name: colab
          path: _build/html/colab
          if-no-files-found: error
          retention-days: 1

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deployment

  # Colab opens notebooks only from GitHub. They follow the site, whose wheel they install.
  colab:
    needs: deploy
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - run: git switch --orphan notebooks-only
      - uses: actions/download-artifact@v7
        with:
          name: colab
      - run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git add -- '*.ipynb'
          git commit --quiet --message "Publish the notebooks of $GITHUB_SHA"
          git push --quiet --force origin HEAD:refs/heads/colab-notebooks
