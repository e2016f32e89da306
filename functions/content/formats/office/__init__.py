"""Documents and slides. anydoc converts them, once what it would lose is written into the text."""
