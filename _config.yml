title: What Transformers Can Say in Few Symbols
author: the uhatlib developers
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", "**/.*", _build, build, tests, benchmarks, uhatlib, book/uhatbook, classroom, notebooks/assignments, "**.egg-info"]

execute:
  # With "cache", a build passes although the library under it is broken.
  execute_notebooks: force
  timeout: 300
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

bibtex_bibfiles: [book/references.bib]

html:
  home_page_in_navbar: true

sphinx:
  extra_extensions: [sphinx.ext.autodoc, sphinx-mathjax-offline, sphinx_reredirects, uhatbook.site]
  config:
    html_static_path: [book/_static]
    html_css_files: [book.css]
    myst_heading_anchors: 3
    nb_ipywidgets_js: {}
    nb_execution_show_tb: true
    nb_execution_raise_on_error: true
    nb_merge_streams: true
    autodoc_member_order: bysource
    autodoc_typehints: none
    default_role: literal
    # The first edition's addresses.
    redirects:
      notebooks/01_ltl: 02_ltl.html
      notebooks/02_attention: 01_attention.html
      notebooks/03_ltl_to_uhat: 04_ltl_to_uhat.html
      notebooks/04_tilings: 07_tilings.html
      notebooks/05_long_word: 08_long_word.html
      notebooks/06_uhat_to_ltl: 05_uhat_to_ltl.html
      notebooks/07_automata_rnns: 09_automata_rnns.html
      notebooks/08_verification: 10_verification.html
      notebooks/09_leftmost: C_leftmost.html
      notebooks/10_trained: 11_trained.html
      notebooks/11_copying: 12_copying.html
      notebooks/12_recall: 13_recall.html
      notebooks/13_lower_bounds: 14_lower_bounds.html
      notebooks/14_trained_hybrids: 15_trained_hybrids.html
      notebooks/15_declared: 03_declared.html
      notebooks/16_smallest_formula: F_smallest_formula.html
      notebooks/18_gpt2: 16_gpt2.html
