title: Who Gets Picked?
author: The fairnb authors
copyright: "2026"

# The one place that holds the repository's address, as https://github.com/OWNER/NAME.
# It drives the Colab, Binder and source links and, after `make setup-cells`, each notebook's
# set-up cell. While it is empty the site shows none of those buttons.
repository:
  url: ""
  branch: main

only_build_toc_files: true
exclude_patterns: [".*", build, dist, fairnb, node_modules, publishing, tests, "*.egg-info"]

execute:
  execute_notebooks: "off"  # the extension runs them, and keeps their outputs in _build/outputs
  timeout: 300
  stderr_output: warn

parse:
  myst_enable_extensions: [attrs_block, colon_fence, deflist, dollarmath, html_admonition, html_image]

html:
  favicon: book/_static/favicon.svg

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: who-gets-picked.tex

sphinx:
  local_extensions:
    publishing.site.extension: .
  recursive_update: true
  config:
    # The whole list, which leaves out the defaults that only add scripts to every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx.ext.autodoc
      - sphinx.ext.mathjax
      - sphinx.ext.napoleon
      - sphinx.ext.viewcode
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx-mathjax-offline
      - publishing.site.extension
    project: Who Gets Picked?
    language: en
    numfig: false

    myst_heading_anchors: 3
    nb_render_markdown_format: myst
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide

    # A glossary term is linked at its first use in each chapter. These are also everyday words, so
    # each is linked only in the chapters listed, where that first use has the glossary's sense.
    everyday_terms:
      Audit: [1, 5, 6, 7, 8]
      Bias: [1, 2, 3, 4, 5, 7, 9, 11, 12, 13, 15, 16, 17]
      Boost: [12]
      Cluster: [5]
      Dual: [10]
      Finding: [5, 6, 7, 8, 14]
      Floor: [13, 14, 15]
      Frontier: [10, 12]
      Gap: []
      Guarantee: [14, 15]
      Interval: [5, 6, 7, 8, 14]
      Largest gap: [13, 14]
      Lot: [13, 14, 15, 17]
      Noise: [13, 16, 17]
      Parity: [1, 2, 4, 5, 6, 7, 8, 12, 13, 15, 17]
      Peers: [10]
      Points: [5, 6, 7]
      Pool: [1, 2, 3, 4, 5, 7, 9, 11, 12, 13, 14, 15, 16, 17]
      Power: [5]
      Precision: [8, 16]
      Shortfall: [14]
      Worst case: [13]

    copybutton_prompt_text: '>>> |\.\.\. '
    copybutton_prompt_is_regexp: true

    default_role: literal
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_param: false
    napoleon_use_rtype: false
    napoleon_custom_sections: [[Attributes, params_style]]
    toc_object_entries_show_parents: hide
    # Other libraries' types have no page here to link to.
    nitpick_ignore_regex: [["py:(class|exc|obj)", ".*"]]

    html_static_path: [book/_static]
    html_domain_indices: false
    html_css_files: [book.css, narrow.css, questions.css, print.css]
    html_js_files: [answers.js, book.js, exercises.js, from_disk.js, lookup.js, narrow.js, print.js, search.js, views.js]
    html_context:
      default_mode: auto
    html_theme_options:
      logo:
        text: Who Gets Picked? <small>Quotas, bias and fair selection, worked in Python</small>
      # Any button here leaves the sidebar's own button dead, and phones without a menu.
      navbar_persistent: []
      use_fullscreen_button: false
      back_to_top_button: false  # it floats over the pictures' controls
      pygments_light_style: a11y-high-contrast-light
      pygments_dark_style: a11y-high-contrast-dark
    mathjax3_config:
      loader:
        load: [input/tex, output/chtml, a11y/assistive-mml]

    latex_additional_files: [publishing/site/print.sty]
    latex_table_style: [booktabs]
    latex_use_xindy: false
    latex_domain_indices: false
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: oneside,openany
      babel: \usepackage[british]{babel}
      fontpkg: |
        \usepackage{mathpazo}
        \setmainfont{texgyrepagella}[Extension=.otf, UprightFont=*-regular, BoldFont=*-bold,
          ItalicFont=*-italic, BoldItalicFont=*-bolditalic]
        \setsansfont{texgyreheros}[Extension=.otf, UprightFont=*-regular, BoldFont=*-bold,
          ItalicFont=*-italic, BoldItalicFont=*-bolditalic, Scale=0.92]
        \setmonofont{DejaVu Sans Mono}[Scale=0.82, HyphenChar=None]
      fvset: \fvset{fontsize=\fontsize{8.5}{10.5}\selectfont}
      fncychap: ""
      printindex: ""
      preamble: \usepackage{print}
      sphinxsetup: >-
        hmargin=27mm, vmargin=27mm, pre_border-width=0pt, pre_border-radius=0pt,
        VerbatimColor={HTML}{F3F5F4}, verbatimhintsturnover=false,
        TitleColor={HTML}{00694D}, InnerLinkColor={HTML}{00694D}, OuterLinkColor={HTML}{00694D}
      maketitle: \booktitlepage{Quotas, bias and fair selection, worked in Python}
