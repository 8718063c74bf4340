"""People's work: corrections, coding and issued reports. Rows are only ever added."""
