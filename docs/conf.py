"""The site: `./run docs`."""

import eosinfer

project, release = "eosinfer", eosinfer.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
# The source folder is the project's, since the pages link to files beside docs/.
root_doc = "docs/index"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.*", "results/sensitivity/claims.md"]
exclude_patterns = [".*", "build", "site"]
myst_enable_extensions = ["html_image"]
myst_heading_anchors = 3
default_role = "literal"
autodoc_member_order, autodoc_typehints = "bysource", "none"
napoleon_use_ivar = True
html_show_copyright = False
html_theme_options = {
    "description": "The equation of state of dense matter, from neutron stars",
    "page_width": "1200px",
    "body_max_width": "none",
}


def setup(app):
    from pygments.lexers import PythonLexer, TextLexer

    app.add_lexer("csv", TextLexer)
    app.add_lexer("snakemake", PythonLexer)
