// Links are ordinary ones, so they can be copied and opened in tabs. A plain click changes the address without a reload.
(() => {
  if (window.atgarsisNavigation) return;
  window.atgarsisNavigation = true;

  const streamlit = window.streamlitAdapter;
  const subject = (url) => `${url.pathname} ${new URLSearchParams(url.search).get("article")}`;

  // Signing in always ends on the first page, so the address that was asked for is kept meanwhile.
  streamlit.afterRun(() => {
    const asked = sessionStorage.getItem("asked");
    sessionStorage.removeItem("asked");
    if (document.querySelector(".sign-in")) sessionStorage.setItem("asked", location.href);
    else if (asked) streamlit.go(asked);
  });

  const reveal = (id) => streamlit.afterRun(() => document.getElementById(id)?.scrollIntoView({ block: "nearest" }));

  document.addEventListener("pointerdown", (event) => {
    if (event.target.closest(".st-key-trend")) setTimeout(reveal, 500, "picked");
  });

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']");
    for (const menu of document.querySelectorAll("details.menu[open]")) {
      if (link || !menu.contains(event.target)) menu.open = false;
    }
    // The list of stored reports gains the one that this click makes.
    if (link?.pathname === "/report") setTimeout(streamlit.rerun, 2500);
    const modified = event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || link.target || link.hasAttribute("download")) return;
    event.preventDefault();
    const elsewhere = subject(link) !== subject(location);
    streamlit.go(link.pathname + link.search);
    if (elsewhere) streamlit.scrollToTop();
    if (link.hash) reveal(link.hash.slice(1));
  });
})();
