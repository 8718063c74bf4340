<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0">
<channel>
  <title>{{ masthead.title }}</title>
  <link>{{ home }}/</link>
  <description>Išgalvoto portalo naujienos</description>
  <language>lt</language>
  {% for item in items %}
  <item>
    <title>{{ item.story.title }}</title>
    <link>{{ home }}{{ item.path }}</link>
    <pubDate>{{ item.published | rfc822 }}</pubDate>
  </item>
  {% endfor %}
</channel>
</rss>
