site_name: credalsim
site_description: Simulate deliberation under uncertainty, with credal sets on argumentation frameworks
# Pages keep their paths, so that <img> tags work as on a Git host, and the site opens from disk.
use_directory_urls: false
hooks: [docs/site/hooks.py]
exclude_docs: |
  *.py
  __pycache__/
extra_css: [site/style.css]
watch: [README.md, simulator]

theme:
  name: material
  font: false  # or the pages would fetch fonts from Google
  features: [content.code.copy, navigation.footer, navigation.sections, toc.follow]

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [simulator]
          options:
            docstring_style: numpy
            docstring_section_style: list
            extensions: [docs/site/extension.py]
            filters: ["!^_"]
            line_length: 100
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_labels: false
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
            show_symbol_type_heading: true
            signature_crossrefs: true

nav:
  - Home: index.md
  - Start:
      - tutorial.md
      - gallery.md
      - glossary.md
  - Manual:
      - scenarios.md
      - agents.md
      - files.md
      - surveys.md
      - frameworks.md
      - maps.md
      - rules.md
      - networks.md
      - events.md
      - runs.md
      - saved-runs.md
      - mesa.md
      - explanations.md
      - constellation.md
      - counterfactuals.md
      - viewer.md
      - figures.md
      - sweeps.md
      - fitting.md
      - solving.md
      - axioms.md
  - API reference:
      - reference/index.md
      - reference/scenarios.md
      - reference/runs.md
      - reference/model.md
      - reference/rules.md
      - reference/frameworks.md
      - reference/strengths.md
      - reference/experiments.md
      - reference/counterfactuals.md
      - reference/figures.md
      - reference/errors.md
  - Background:
      - mathematics.md
      - validation.md
      - assemblies.md
      - performance.md
      - architecture.md
      - references.md
