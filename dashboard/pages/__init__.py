"""The pages: they take what a view loads, and lay it out. Only they and the web server import Streamlit."""
