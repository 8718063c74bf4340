<?xml version="1.0" encoding="utf-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  {% for item in items %}
  <url><loc>{{ home }}{{ item.path }}</loc><lastmod>{{ item.published.isoformat() }}</lastmod></url>
  {% endfor %}
</urlset>
