"""Sending polite requests through Scrapy."""
