// Steers Streamlit from a page's own HTML. `st.page_link` cannot stand in a table or a sentence, and `st.switch_page`
// starts a second run after a pause.
window.streamlitAdapter ??= {
  // Streamlit answers a history event by running the page that the address names.
  rerun() {
    dispatchEvent(new PopStateEvent("popstate"));
  },

  go(address) {
    history.pushState(null, "", address);
    this.rerun();
  },

  // Only an attribute meant for tests says whether a page is still being drawn.
  afterRun(action, deadline = Date.now() + 10000) {
    const running = () => document.querySelector('[data-test-script-state="running"]');
    setTimeout(() => (running() && Date.now() < deadline ? this.afterRun(action, deadline) : action()), 150);
  },

  // The window itself never scrolls.
  scrollToTop() {
    document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  },
};
