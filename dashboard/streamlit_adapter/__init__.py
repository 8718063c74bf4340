"""All that relies on what Streamlit does not document. The rest of the dashboard uses only its public `st.` API.

Before allowing a new release of Streamlit, run both test_streamlit_adapter.py files: each test names one assumption.
"""
