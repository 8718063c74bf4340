// Links are ordinary ones, so they can be copied and opened in tabs. A plain click changes the address without a
// reload: Streamlit answers a history event by running the page that the address names.
(() => {
  if (window.atgarsisNavigation) return;
  window.atgarsisNavigation = true;

  const subject = (url) => `${url.pathname} ${new URLSearchParams(url.search).get("article")}`;
  const running = () => document.querySelector('[data-test-script-state="running"]');

  function afterRun(action, deadline = Date.now() + 10000) {
    setTimeout(() => (running() && Date.now() < deadline ? afterRun(action, deadline) : action()), 150);
  }

  function go(address) {
    history.pushState(null, "", address);
    dispatchEvent(new PopStateEvent("popstate"));
  }

  // Signing in always ends on the first page, so the address that was asked for is kept meanwhile.
  afterRun(() => {
    const asked = sessionStorage.getItem("asked");
    sessionStorage.removeItem("asked");
    if (document.querySelector(".sign-in")) sessionStorage.setItem("asked", location.href);
    else if (asked) go(asked);
  });

  const reveal = (id) => afterRun(() => document.getElementById(id)?.scrollIntoView({ block: "nearest" }));

  document.addEventListener("pointerdown", (event) => {
    if (event.target.closest(".st-key-trend")) setTimeout(reveal, 500, "picked");
  });

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='/']");
    for (const menu of document.querySelectorAll("details.menu[open]")) {
      if (link || !menu.contains(event.target)) menu.open = false;
    }
    // The list of stored reports gains the one that this click makes.
    if (link?.pathname === "/report") setTimeout(() => dispatchEvent(new PopStateEvent("popstate")), 2500);
    const modified = event.button || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
    if (!link || modified || link.target || link.hasAttribute("download")) return;
    event.preventDefault();
    const elsewhere = subject(link) !== subject(location);
    go(link.pathname + link.search);
    if (elsewhere) document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
    if (link.hash) reveal(link.hash.slice(1));
  });
})();
