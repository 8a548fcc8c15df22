# Build with `jupyter-book build .` or `make book`. docs/building.md says what happens.
title: ISLR Companion
author: The ISLR Companion contributors
logo: book/_static/logo.svg
only_build_toc_files: true
exclude_patterns: [".*", "**.ipynb"] # A page's twin, saved by JupyterLab, is not a source.

execute:
  execute_notebooks: "off" # The extension, tools.site, runs them side by side with nbmake.

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  favicon: book/_static/logo.svg
  extra_footer: >-
    <p>An unofficial companion to <cite>An Introduction to Statistical Learning</cite> by Gareth
    James, Daniela Witten, Trevor Hastie and Robert Tibshirani, joined by Jonathan Taylor for the
    Python edition. Its authors and publisher have not reviewed or endorsed this book. The
    textbook is free to read at <a href="https://www.statlearning.com/">statlearning.com</a>.</p>

latex:
  use_jupyterbook_latex: false

repository:
  url: "" # Set by BOOK_REPOSITORY_URL: see docs/publishing.md.
  branch: main

sphinx:
  local_extensions:
    tools.site: .
  recursive_update: true
  config:
    # In place of Jupyter Book's own list, whose sphinx_thebe throws a script error on every page.
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_external_toc
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - tools.site
    project: ISLR Companion
    language: en
    nitpicky: true
    math_numfig: false
    myst_heading_anchors: 3
    autodoc_typehints: none
    autodoc_member_order: bysource
    autodoc_default_options: {exclude-members: set_score_request} # Added by scikit-learn.
    # These keep a docstring's types as words, not references that must resolve.
    napoleon_use_param: false
    napoleon_use_rtype: false
    nitpick_ignore_regex: [["py:(class|obj|exc)", ".*"]]
    nb_custom_formats: {.md: tools.site.execution.read_page}
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    html_copy_source: false
    html_use_index: false
    html_math_renderer: katex # See tools/site/maths.py.
    myst_update_mathjax: false
    templates_path: [book/_templates]
    html_static_path: [book/_static]
    html_css_files: [book.css, figures.css]
    html_js_files: [book.js]
    html_context:
      default_mode: auto
    html_theme_options:
      navbar_persistent: [] # Otherwise the phone menu does not open.
      logo: {text: ISLR Companion, alt_text: ""}
      use_download_button: false
      use_fullscreen_button: false
      footer_content_items: extra-footer.html
      toc_title: On this page
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
