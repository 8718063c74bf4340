"""What people read: pages, charts, exports, reports and alerts."""
