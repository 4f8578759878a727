// Says so if this browser cannot run the page's modules. It is written so that any browser can run it.
window.addEventListener("load", function () {
  if (!document.documentElement.hasAttribute("data-running")) {
    document.getElementById("unfit").removeAttribute("hidden");
  }
});
