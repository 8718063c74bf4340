"""How figures are put to a reader: language, wording, colours, charts and templates."""
