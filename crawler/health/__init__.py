"""Assessing a finished crawl: the portal's health, and the days that it covered."""
