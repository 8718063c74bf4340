CREATE INDEX articles_by_portal ON articles (portal, published);
