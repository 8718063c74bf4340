"""What depends on the language of the news: text, words, sentences, dates and table headings."""
