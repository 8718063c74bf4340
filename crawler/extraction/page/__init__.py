"""What a page is made of: its lines, boxes, metadata and boilerplate."""
