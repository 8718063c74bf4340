"""Every statistic about a company, written once for the dashboard, the exports and the reports."""
